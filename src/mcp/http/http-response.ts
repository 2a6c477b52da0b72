import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { HttpStatus } from '@nestjs/common';
import { sumBy } from 'es-toolkit/math';
import type { FastifyReply } from 'fastify';
import type { Fields } from '../../common/json.js';
import { type Answer, serverMessage } from '../json-rpc.js';
import type { Channel } from '../protocol.js';

const EVENT_STREAM = 'text/event-stream';

/**
 * The response to one POST: plain JSON, or an event stream if a notification comes before the answer.
 * It writes straight to the socket, since Fastify takes a body only in one piece.
 */
export class HttpResponse implements Channel {
  private stream?: ServerResponse;

  constructor(private readonly reply: FastifyReply) {}

  notify(method: string, params: Fields): void {
    const { raw, request } = this.reply;
    // Clients expect the answers to a batch as one JSON array.
    const mayStream =
      request.headers.accept?.includes(EVENT_STREAM) && !Array.isArray(request.body);
    if (!mayStream || raw.writableEnded) return;
    this.stream ??= this.begin(HttpStatus.OK, {
      'content-type': EVENT_STREAM,
      'cache-control': 'no-store',
      // Nginx would otherwise hold the events back until the end.
      'x-accel-buffering': 'no',
    });
    this.stream.write(`data: ${serverMessage(method, params)}\n\n`);
  }

  end({ status, parts }: Answer): void {
    const body = this.stream ? ['data: ', ...parts, '\n\n'] : parts;
    const raw =
      this.stream ??
      this.begin(status, {
        ...(parts.length > 0 && { 'content-type': 'application/json' }),
        'content-length': sumBy(parts, (part) => Buffer.byteLength(part)),
      });
    for (const part of body) raw.write(part);
    raw.end();
  }

  private begin(status: number, headers: OutgoingHttpHeaders): ServerResponse {
    const { raw } = this.reply.hijack();
    return raw.writeHead(status, {
      ...(this.reply.getHeaders() as OutgoingHttpHeaders),
      ...headers,
    });
  }
}
