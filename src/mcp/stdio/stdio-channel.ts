import { type Fields, fieldsIn } from '../../common/json.js';
import { idIn, type RequestId, RpcError, serverMessage } from '../json-rpc.js';
import type { Channel } from '../protocol.js';

/** The server's own messages to a stdio client, and the requests among them that await a response. */
export class StdioChannel implements Channel {
  private readonly waiting = new Map<RequestId, (response: Fields) => void>();
  private readonly closed = new AbortController();
  private sent = 0;

  constructor(private readonly write: (line: string) => void) {}

  notify(method: string, params: Fields): void {
    this.write(serverMessage(method, params));
  }

  async request(method: string, params: Fields, signal: AbortSignal): Promise<unknown> {
    const ended = AbortSignal.any([signal, this.closed.signal]);
    ended.throwIfAborted();
    const id = `server-${++this.sent}`;
    const response = await new Promise<Fields | undefined>((resolve) => {
      this.waiting.set(id, resolve);
      ended.addEventListener('abort', () => resolve(undefined));
      this.write(serverMessage(method, params, id));
    });
    this.waiting.delete(id);
    if (!response) {
      this.notify('notifications/cancelled', { requestId: id });
      throw ended.reason;
    }
    if ('error' in response)
      throw new RpcError(Number(fieldsIn(response.error).code), `The client refused ${method}.`);
    return response.result;
  }

  /** A response that nothing waits for is dropped. */
  receive(response: unknown): void {
    this.waiting.get(idIn(response) ?? '')?.(fieldsIn(response));
  }

  close(): void {
    this.closed.abort();
  }
}
