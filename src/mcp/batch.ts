import { MAX_BATCH_MESSAGES } from '../http/limits.js';
import type { Cancellations, Running } from './cancellations.js';
import * as rpc from './json-rpc.js';
import { isPlainToolRequest, mend } from './plain-request.js';
import { BATCH_REVISION } from './protocol.js';
import type { McpClient, ToolMethods } from './tool-methods.js';

/** Where a batch came from. */
export interface BatchSource {
  readonly methods: ToolMethods;
  readonly cancellations: Cancellations;
  readonly client: McpClient;
  readonly sender: string;
  /** Aborts when the client goes away. */
  readonly signal?: AbortSignal;
}

/** Why the whole batch is an invalid request, if it is. */
export function objectionToBatch({ length }: unknown[], revision: string): string | undefined {
  if (revision !== BATCH_REVISION) return `Only revision ${BATCH_REVISION} has batches.`;
  if (length > 0 && length <= MAX_BATCH_MESSAGES) return undefined;
  return `A batch holds 1 to ${MAX_BATCH_MESSAGES} messages.`;
}

/**
 * The JSON array of responses, or undefined if none is due. The SDKs are handed one message at a
 * time: they take no batch over stdio, and never end one in which a request was cancelled.
 */
export async function answerBatch(
  batch: unknown[],
  source: BatchSource,
): Promise<Buffer | undefined> {
  const aborts: AbortController[] = [];
  const answering = batch.map((body, at) =>
    answerOne(body, source, (aborts[at] = new AbortController())),
  );
  const abortAll = (): void => aborts.forEach((abort) => abort.abort());
  if (source.signal?.aborted) abortAll();
  source.signal?.addEventListener('abort', abortAll);

  const responses = (await Promise.all(answering)).filter((parts) => parts.length > 0);
  if (responses.length === 0) return undefined;
  const joined = responses.flatMap((parts, at) => [Buffer.from(at === 0 ? '[' : ','), ...parts]);
  return Buffer.concat([...joined, Buffer.from(']')]);
}

async function answerOne(
  body: unknown,
  source: BatchSource,
  abort: AbortController,
): Promise<Buffer[]> {
  const { cancellations, sender } = source;
  const message = rpc.asRpcMessage(body);
  if (message === undefined) return viaSdk(body, source, abort);
  if (message.id === undefined) {
    const cancelled = rpc.cancelledBy(message);
    if (cancelled !== undefined) cancellations.cancel(sender, cancelled);
    return [];
  }
  const request: Running = { sender, id: message.id, abort };
  const parts = await cancellations.during(request, respond(body, message, request, source));
  return request.cancelled ? [] : parts;
}

async function respond(
  body: unknown,
  message: rpc.RpcMessage,
  { id, abort }: Running,
  source: BatchSource,
): Promise<Buffer[]> {
  if (message.method === 'initialize') {
    const error = rpc.errorResponse(rpc.INVALID_REQUEST, 'Send initialize by itself.', id);
    return [Buffer.from(JSON.stringify(error))];
  }
  mend(message);
  const { methods, client } = source;
  if (!isPlainToolRequest(message, client.revision)) return viaSdk(body, source, abort);
  return [await methods.answer(client, message, abort), Buffer.from(rpc.responseTail(id))];
}

async function viaSdk(
  body: unknown,
  { methods, client }: BatchSource,
  { signal }: AbortController,
): Promise<Buffer[]> {
  const { answerWithSdk } = await import('./sdk-http.js');
  // A batch inside a batch is one invalid request, and must not be run.
  const single = Array.isArray(body) ? null : body;
  const response = await answerWithSdk(methods, client, { headers: {}, body: single }, signal);
  const bytes = Buffer.from(await response.arrayBuffer());
  return bytes.length > 0 ? [bytes] : [];
}
