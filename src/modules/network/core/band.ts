import { applyDecorators } from '@nestjs/common';
import { Transform } from 'class-transformer';
import { Arg, textOf } from '../../../index.js';

/** `2.4`, `2.4 GHz` and their likes as `2g`. Any other value stays. */
export function bandIn(value: unknown): unknown {
  const band = /^(2(?:[.,]4)?|5|6) ?(g|ghz)?$/i.exec(textOf(value).trim())?.[1];
  return band ? `${band.charAt(0)}g` : value;
}

export function BandArg(choices: readonly string[]): PropertyDecorator {
  return applyDecorators(
    Transform(({ value }: { value: unknown }) => bandIn(value)),
    Arg.choice(choices),
  );
}
