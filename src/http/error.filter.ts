import {
  type ArgumentsHost,
  Catch,
  type ExceptionFilter,
  HttpException,
  Logger,
} from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { HttpRefusal } from '../auth/http/http-refusal.js';
import { ToolError } from '../common/errors.js';
import { isFields } from '../common/json.js';
import { errorResponse, PARSE_ERROR } from '../mcp/json-rpc.js';
import { STATUS_OF_FAILURE } from './failure-status.js';
import { MESSAGE_TOO_LARGE } from './limits.js';
import { MalformedMessage } from './parse-message.js';

/** Gives every HTTP error as `{error: sentence}`, unless JSON-RPC prescribes its shape. */
@Catch()
export class ErrorFilter implements ExceptionFilter {
  private readonly logger = new Logger(ErrorFilter.name);

  catch(error: unknown, host: ArgumentsHost): void {
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    const send = (status: number, message: string): void =>
      void reply.code(status).send({ error: message });

    if (error instanceof HttpRefusal) void reply.headers(error.headers);
    if (error instanceof MalformedMessage && reply.request.routeOptions.url === '/mcp') {
      void reply.code(400).send(errorResponse(PARSE_ERROR, error.message));
    } else if (error instanceof ToolError) send(STATUS_OF_FAILURE[error.kind], error.message);
    else if (error instanceof HttpException) send(error.getStatus(), sentenceOf(error, reply));
    else if (!reply.raw.destroyed) {
      this.logger.error(error);
      send(500, 'The server failed. Its log has the cause.');
    }
  }
}

function sentenceOf(error: HttpException, reply: FastifyReply): string {
  if (error.getStatus() === 413) return MESSAGE_TOO_LARGE;
  if (error.getStatus() === 404 && reply.request.is404) return 'There is no such route.';
  const response = error.getResponse();
  // A validation pipe gives one message for each field.
  return isFields(response) && Array.isArray(response.message)
    ? response.message.join('; ')
    : error.message;
}
