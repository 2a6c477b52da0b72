import { type Fields, isFields } from '../common/json.js';
import type { RequestId } from './protocol.js';

export const PARSE_ERROR = -32700;
export const INVALID_REQUEST = -32600;
export const INVALID_PARAMS = -32602;
export const INTERNAL_ERROR = -32603;

const MEMBERS = ['jsonrpc', 'id', 'method', 'params'];

export interface RpcMessage {
  /** Undefined in a notification. */
  readonly id: RequestId | undefined;
  readonly method: string;
  readonly params: Record<string, unknown>;
}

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
export function cancelledBy(message: RpcMessage | undefined): RequestId | undefined {
  if (message?.method !== 'notifications/cancelled') return undefined;
  return isRequestId(message.params.requestId) ? message.params.requestId : undefined;
}

/** A response up to its id, which comes last so that these bytes can answer many requests. */
export function responseHead(resultJson: string): Buffer {
  return Buffer.from(`{"jsonrpc":"2.0","result":${resultJson},"id":`);
}

export function responseTail(id: RequestId | null): string {
  return `${JSON.stringify(id)}}`;
}

/** The result inside a response head, as an object. */
export function resultOf<T>(head: Buffer): T {
  return (JSON.parse(head.toString() + responseTail(null)) as { result: T }).result;
}

export function errorResponse(code: number, message: string, id: RequestId | null = null): Fields {
  return { jsonrpc: '2.0', error: { code, message }, id };
}

export function isRequestId(id: unknown): id is RequestId {
  return typeof id === 'string' || Number.isSafeInteger(id);
}
