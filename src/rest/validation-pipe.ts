import { ValidationPipe, type ValidationPipeOptions } from '@nestjs/common';
import { instanceToPlain, plainToInstance } from 'class-transformer';
import { validate } from 'class-validator';

/** Validates a route's query or body, and refuses any field that its class does not declare. */
export function validationPipe(options: ValidationPipeOptions): ValidationPipe {
  return new ValidationPipe({
    whitelist: true,
    forbidNonWhitelisted: true,
    // Nest would otherwise load both packages whole, with the phone numbers of every country.
    validatorPackage: { validate },
    transformerPackage: { plainToInstance, classToPlain: instanceToPlain },
    ...options,
  });
}
