import { HttpException, type HttpStatus } from '@nestjs/common';

/** Refuses an HTTP request before its route runs, with the headers that say what to do next. */
export class HttpRefusal extends HttpException {
  constructor(
    status: HttpStatus,
    message: string,
    readonly headers: Readonly<Record<string, string>> = {},
  ) {
    super(message, status);
  }
}
