import type { IncomingHttpHeaders } from 'node:http';
import { isFields } from '../common/json.js';
import { MAX_BATCH_MESSAGES } from '../http/limits.js';
import type { Cancellations, RunningRequest } from './cancellations.js';
import { envelopeOf, handshakeIn, initializeResult } from './handshake.js';
import * as rpc from './json-rpc.js';
import {
  BATCH_REVISION,
  type Exchange,
  isKnownRevision,
  type McpClient,
  type McpServer,
  MODERN_REVISION,
} from './protocol.js';
import { takesShortcut } from './shortcut.js';
import { normaliseParams } from './methods/tool-methods.js';

/**
 * Answers one client's messages: those of a stdio connection, or of a single POST. It does the
 * handshake, batches and cancellation, and gives each request to the shortcut or to an SDK.
 */
export class McpSession {
  constructor(
    private readonly server: McpServer,
    private readonly cancellations: Cancellations,
    private client: McpClient,
    private readonly sender: string,
  ) {}

  /** How many messages `body` counts as, against a transport's limits. */
  sizeOf(body: unknown): number {
    return Array.isArray(body) && !this.faultOfBatch(body) ? body.length : 1;
  }

  /** `abort` is for the transport to say that the client has gone. Stdio has no `headers`. */
  answer(
    body: unknown,
    abort: AbortController,
    headers?: IncomingHttpHeaders,
  ): Promise<rpc.Answer> {
    return Array.isArray(body)
      ? this.answerBatch(body, abort.signal)
      : this.answerMessage(body, abort, headers);
  }

  private async answerMessage(
    body: unknown,
    abort: AbortController,
    headers?: IncomingHttpHeaders,
  ): Promise<rpc.Answer> {
    const message = rpc.asRpcMessage(body);
    if (!message) return rpc.isResponse(body) ? rpc.NO_ANSWER : rpc.notJsonRpc(body);
    normaliseParams(message);
    const envelope = envelopeOf(message);
    // Over HTTP the header names the revision, and the SDK refuses an envelope that differs.
    const revision = (headers ? undefined : envelope?.revision) ?? this.client.revision;
    const client = envelope ? { ...this.client, ...envelope, revision } : this.client;
    const exchange: Exchange = { server: this.server, client, message, headers, abort };
    const isModern = envelope !== undefined || revision >= MODERN_REVISION;

    const { id } = message;
    if (id === undefined) {
      const cancelled = rpc.cancelledBy(message);
      if (cancelled !== undefined) this.cancellations.cancel(this.sender, cancelled);
      return isKnownRevision(revision) ? rpc.NO_ANSWER : answerWithSdk(exchange, isModern);
    }
    if (message.method === 'initialize' && !isModern) return this.initialize(message, id);

    const request: RunningRequest = { sender: this.sender, id, abort };
    const method = takesShortcut(exchange) ? this.server.methods[message.method] : undefined;
    const answer = await this.cancellations.during(
      request,
      method?.(client, message.params, abort).then((head) => rpc.resultAnswer(head, id)) ??
        answerWithSdk(exchange, isModern),
    );
    return request.cancelled ? { ...answer, cancelled: true } : answer;
  }

  private async initialize({ params }: rpc.RpcMessage, id: rpc.RequestId): Promise<rpc.Answer> {
    const handshake = handshakeIn(params);
    if (!handshake) {
      const problem =
        'initialize takes protocolVersion, capabilities and clientInfo with name and version.';
      return rpc.errorAnswer(rpc.INVALID_PARAMS, problem, id);
    }
    this.client = { ...this.client, ...handshake };
    const instructions = await this.server.instructions(this.client);
    return rpc.resultAnswer(initializeResult(handshake.revision, instructions), id);
  }

  /** The SDKs get one message at a time: they never end a batch in which one was cancelled. */
  private async answerBatch(batch: unknown[], gone: AbortSignal): Promise<rpc.Answer> {
    const fault = this.faultOfBatch(batch);
    if (fault) return rpc.errorAnswer(rpc.INVALID_REQUEST, fault);
    const aborts: AbortController[] = [];
    const answering = batch.map(async (body, index) => {
      if (isFields(body) && body.method === 'initialize' && rpc.isRequestId(body.id)) {
        return rpc.errorAnswer(rpc.INVALID_REQUEST, 'Send initialize by itself.', body.id);
      }
      return this.answerMessage(body, (aborts[index] = new AbortController()), {});
    });
    const abortAll = (): void => aborts.forEach((abort) => abort.abort());
    if (gone.aborted) abortAll();
    gone.addEventListener('abort', abortAll);

    const answers = (await Promise.all(answering)).filter(rpc.isDue);
    if (answers.length === 0) return rpc.NO_ANSWER;
    const items = answers.flatMap(({ parts }, index) => [index === 0 ? '[' : ',', ...parts]);
    return { status: 200, parts: [...items, ']'] };
  }

  private faultOfBatch({ length }: unknown[]): string | undefined {
    if (this.client.revision !== BATCH_REVISION)
      return `Only revision ${BATCH_REVISION} has batches.`;
    if (length > 0 && length <= MAX_BATCH_MESSAGES) return undefined;
    return `A batch holds 1 to ${MAX_BATCH_MESSAGES} messages.`;
  }
}

/** An SDK loads only when a message needs it, so that no start waits for one. */
async function answerWithSdk(exchange: Exchange, isModern: boolean): Promise<rpc.Answer> {
  const sdk = await (isModern ? import('./sdk/modern-sdk.js') : import('./sdk/legacy-sdk.js'));
  return sdk.answer(exchange);
}
