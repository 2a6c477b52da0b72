import { HttpException, type HttpStatus } from '@nestjs/common';

/** A request that is turned away at the door, with the headers that say what to do next. */
export class Refusal extends HttpException {
  constructor(
    status: HttpStatus,
    message: string,
    readonly headers: Readonly<Record<string, string>> = {},
  ) {
    super(message, status);
  }
}
