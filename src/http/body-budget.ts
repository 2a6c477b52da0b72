import { type Readable, Transform } from 'node:stream';
import { Injectable } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Shares } from '../common/async/shares.js';
import { MAX_LARGE_BODY_BYTES, MAX_MESSAGE_BYTES, SMALL_BODY_BYTES } from './limits.js';
import { tryElsewhere } from './in-flight-requests.js';

const OVER_BUDGET = `There is no room in this client's share of the ${MAX_LARGE_BODY_BYTES / 2 ** 20} MiB of large requests that the server takes at once.`;

/** Bounds the memory that bodies take together, which their number and size alone do not. */
@Injectable()
export class BodyBudget {
  private readonly bytes = new Shares(MAX_LARGE_BODY_BYTES);

  /** The stream to read the body from. It fails, or this throws, when there is no room. */
  admit({ headers }: FastifyRequest, reply: FastifyReply, body: Readable): Readable {
    if (headers['transfer-encoding'] !== undefined) return this.metered(body, reply);
    const length = Number(headers['content-length']);
    if (isBudgeted(length) && !this.shareOf(reply)(length)) throw tryElsewhere(OVER_BUDGET);
    return body;
  }

  private metered(body: Readable, reply: FastifyReply): Readable {
    const growTo = this.shareOf(reply);
    let length = 0;
    const meter = new Transform({
      transform(chunk: Buffer, _encoding, done): void {
        length += chunk.length;
        if (!isBudgeted(length) || growTo(length)) done(null, chunk);
        else done(tryElsewhere(OVER_BUDGET));
      },
    });
    // Fastify stops listening once it has refused a body, and the rest of it may still come.
    meter.on('error', () => undefined);
    // Not `pipeline`, which would cut the connection before the refusal is sent.
    return body.on('error', (error) => meter.destroy(error)).pipe(meter);
  }

  /** Grows a request's share if there is room. The share is freed with the reply. */
  private shareOf({ raw, request }: FastifyReply): (bytes: number) => boolean {
    const client = request.caller?.key ?? '';
    let share = 0;
    raw.on('close', () => this.bytes.take(client, -share));
    return (bytes) => {
      if (raw.destroyed || !this.bytes.hasRoom(client, bytes - share)) return false;
      this.bytes.take(client, bytes - share);
      share = bytes;
      return true;
    };
  }
}

/** A body that is too large by itself gets its own refusal. */
function isBudgeted(length: number): boolean {
  return length > SMALL_BODY_BYTES && length <= MAX_MESSAGE_BYTES;
}
