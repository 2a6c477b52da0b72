import type { OutgoingHttpHeaders } from 'node:http';
import { Controller, Delete, Get, HttpStatus, Post, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Caller } from '../auth/caller.js';
import { RateLimit } from '../auth/rate-limit.js';
import { Refusal } from '../auth/refusal.js';
import { CurrentCaller } from '../auth/route.decorators.js';
import { textOf } from '../common/json.js';
import { MalformedMessage } from '../http/parse-message.js';
import { Traffic, tryElsewhere } from '../http/traffic.js';
import { answerBatch, objectionToBatch } from './batch.js';
import { Cancellations } from './cancellations.js';
import {
  asRpcMessage,
  cancelledBy,
  errorResponse,
  INVALID_REQUEST,
  responseTail,
  type RpcMessage,
} from './json-rpc.js';
import { isPlainToolRequest, mend } from './plain-request.js';
import { ASSUMED_REVISION, MODERN_REVISION } from './protocol.js';
import { type McpClient, ToolMethods } from './tool-methods.js';
import { Views } from './views.js';

/** Streamable HTTP without sessions: each POST stands alone, and a session id is ignored. */
@Controller('mcp')
export class McpController {
  private readonly cancellations = new Cancellations();

  constructor(
    private readonly methods: ToolMethods,
    private readonly views: Views,
    private readonly traffic: Traffic,
    private readonly rateLimit: RateLimit,
  ) {}

  @Post()
  async post(@CurrentCaller() caller: Caller, @Res() reply: FastifyReply): Promise<void> {
    const { request } = reply;
    if (request.body === undefined) throw new MalformedMessage('The request has no body.');
    const queryAt = request.url.indexOf('?');
    const client: McpClient = {
      caller,
      view: queryAt < 0 ? undefined : await this.views.of(caller, request.url.slice(queryAt)),
      revision: textOf(request.headers['mcp-protocol-version']) || ASSUMED_REVISION,
    };
    const sender = `${caller.key} ${request.socket.remoteAddress}`;
    if (Array.isArray(request.body)) return this.answerAll(request.body, client, sender, reply);

    const message = asRpcMessage(request.body);
    const id = message?.id;
    const attend = <T>(answer: (abort: AbortController) => Promise<T>): Promise<T> =>
      this.traffic.attend(reply, (abort) =>
        id === undefined
          ? answer(abort)
          : this.cancellations.during({ sender, id, abort }, answer(abort)),
      );
    if (message && id !== undefined) {
      mend(message);
      if (isPlain(message, client.revision, request)) {
        const head = await attend((abort) => this.methods.answer(client, message, abort));
        return sendResponse(reply, head, responseTail(id));
      }
    }

    const cancelled = cancelledBy(message);
    if (cancelled !== undefined) this.cancellations.cancel(sender, cancelled);
    const response = await attend(async ({ signal }) => {
      const { answerWithSdk } = await import('./sdk-http.js');
      return answerWithSdk(this.methods, client, request, signal);
    });
    void reply.send(response);
  }

  @Get()
  stream(): never {
    throw postOnly('This server opens no streams.');
  }

  @Delete()
  endSession(): never {
    throw postOnly('This server keeps no sessions.');
  }

  private async answerAll(
    batch: unknown[],
    client: McpClient,
    sender: string,
    reply: FastifyReply,
  ): Promise<void> {
    const objection = objectionToBatch(batch, client.revision);
    if (objection !== undefined) {
      return void reply
        .code(HttpStatus.BAD_REQUEST)
        .send(errorResponse(INVALID_REQUEST, objection));
    }
    // The front door has counted the first message.
    const further = batch.length - 1;
    await this.rateLimit.spend(client.caller, further);
    const busy = this.traffic.admit(reply, further);
    if (busy !== undefined) throw tryElsewhere(busy);

    const { methods, cancellations } = this;
    const responses = await this.traffic.attend(reply, ({ signal }) =>
      answerBatch(batch, { methods, cancellations, client, sender, signal }),
    );
    if (responses) sendResponse(reply, responses, '');
    else void reply.code(HttpStatus.ACCEPTED).send();
  }
}

function postOnly(reason: string): Refusal {
  return new Refusal(HttpStatus.METHOD_NOT_ALLOWED, `${reason} Use POST.`, { allow: 'POST' });
}

function isPlain(message: RpcMessage, revision: string, { headers }: FastifyRequest): boolean {
  const headersAgree =
    revision !== MODERN_REVISION ||
    (headers['mcp-method'] === message.method && headers['mcp-name'] === message.params.name);
  return headersAgree && isPlainToolRequest(message, revision);
}

/** Writes straight to the socket, so that the shared bytes are not copied to join the id. */
function sendResponse(reply: FastifyReply, head: Buffer, tail: string): void {
  const { raw } = reply.hijack();
  raw.writeHead(200, {
    ...(reply.getHeaders() as OutgoingHttpHeaders),
    'content-type': 'application/json',
    'content-length': head.length + Buffer.byteLength(tail),
  });
  raw.write(head);
  raw.end(tail);
}
