import { type Fields, fieldsIn, isFields } from '../common/json.js';

export const PARSE_ERROR = -32700;
export const INVALID_REQUEST = -32600;
export const METHOD_NOT_FOUND = -32601;
export const INVALID_PARAMS = -32602;
export const INTERNAL_ERROR = -32603;

const MEMBERS = ['jsonrpc', 'id', 'method', 'params'];

export type RequestId = string | number;

export interface RpcMessage {
  /** Undefined in a notification. */
  readonly id: RequestId | undefined;
  readonly method: string;
  readonly params: Record<string, unknown>;
}

/** What a transport writes. It is in parts, so that cached bytes are not copied to join an id. */
export interface Answer {
  /** For HTTP. */
  readonly status: number;
  readonly parts: readonly (Buffer | string)[];
  readonly cancelled?: true;
}

/** An error response. The SDKs answer a method that throws this with its code and message. */
export class RpcError extends Error {
  constructor(
    readonly code: number,
    message: string,
  ) {
    super(message);
  }
}

/** Each listing is one page, so no cursor can have come from this server. */
export function assertNoCursor(cursor: unknown): void {
  if (cursor !== undefined) throw new RpcError(INVALID_PARAMS, 'Unknown cursor. List without one.');
}

export const NO_ANSWER: Answer = { status: 202, parts: [] };

/** A single well-formed request or notification, else undefined. */
export function asRpcMessage(message: unknown): RpcMessage | undefined {
  if (!isFields(message) || message.jsonrpc !== '2.0') return undefined;
  const { id, method, params = {} } = message;
  const wellFormed =
    typeof method === 'string' &&
    isFields(params) &&
    (id === undefined || isRequestId(id)) &&
    Object.keys(message).every((member) => MEMBERS.includes(member));
  return wellFormed ? { id, method, params } : undefined;
}

/** The id of the request that this message cancels, if that is what it does. */
export function cancelledBy(message: RpcMessage): RequestId | undefined {
  if (message.method !== 'notifications/cancelled') return undefined;
  return isRequestId(message.params.requestId) ? message.params.requestId : undefined;
}

/** A response up to its id, which comes last so that these bytes can answer many requests. */
export function responseHead(...resultJson: string[]): Buffer {
  // To join the parts first would copy a long result once more.
  const parts = ['{"jsonrpc":"2.0","result":', ...resultJson, ',"id":'];
  const head = Buffer.allocUnsafe(parts.reduce((size, part) => size + Buffer.byteLength(part), 0));
  let written = 0;
  for (const part of parts) written += head.write(part, written);
  return head;
}

export function resultAnswer(head: Buffer, id: RequestId): Answer {
  return { status: 200, parts: [head, `${JSON.stringify(id)}}`] };
}

/** The result inside a response head, as an object. */
export function resultOf<T>(head: Buffer): T {
  return (JSON.parse(`${head.toString()}null}`) as { result: T }).result;
}

/** A notification from the server, or with an `id` a request. */
export function serverMessage(method: string, params: Fields, id?: RequestId): string {
  return JSON.stringify({ jsonrpc: '2.0', id, method, params });
}

export function errorResponse(code: number, message: string, id: RequestId | null = null): Fields {
  return { jsonrpc: '2.0', error: { code, message }, id };
}

export function errorAnswer(code: number, message: string, id?: RequestId): Answer {
  const status = code === INVALID_REQUEST ? 400 : 200;
  return { status, parts: [JSON.stringify(errorResponse(code, message, id))] };
}

export function notJsonRpc(body: unknown): Answer {
  return errorAnswer(INVALID_REQUEST, 'This is not a JSON-RPC message.', idIn(body));
}

/** Whether the client still expects these bytes. */
export function isDue({ parts, cancelled }: Answer): boolean {
  return parts.length > 0 && !cancelled;
}

export function isResponse(body: unknown): boolean {
  const fields = fieldsIn(body);
  return (
    fields.jsonrpc === '2.0' && !('method' in fields) && ('result' in fields || 'error' in fields)
  );
}

export function idIn(body: unknown): RequestId | undefined {
  const { id } = fieldsIn(body);
  return isRequestId(id) ? id : undefined;
}

export function isRequestId(id: unknown): id is RequestId {
  return typeof id === 'string' || Number.isSafeInteger(id);
}
