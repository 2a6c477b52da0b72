import { randomUUID } from 'node:crypto';
import { ToolError } from '../common/errors.js';
import type { SocketListener } from './console.js';
import type { Answer, Call, Transport } from './http/transport.js';
import type { ReadCache } from './read-cache.js';

/** What the controllers on one console share: a cache, and a connection made on first need. */
export class ConsoleLink {
  readonly id: string = randomUUID();
  private opening: Promise<Transport> | undefined;
  private readonly closing = new AbortController();

  constructor(
    private readonly open: () => Promise<Transport>,
    readonly cache: ReadCache,
  ) {}

  async connection(): Promise<Transport> {
    if (this.closing.signal.aborted)
      throw new ToolError('unavailable', 'The server is shutting down.');
    this.opening ??= this.open().catch((error: unknown) => {
      this.opening = undefined;
      throw error;
    });
    return this.opening;
  }

  async perform(call: Call): Promise<Answer> {
    return (await this.connection()).perform(call);
  }

  /** Resolves when `stop` aborts or the link closes. */
  async follow(call: Call, listener: SocketListener, stop: AbortSignal): Promise<void> {
    const connection = await this.connection();
    await connection.follow(call, listener, AbortSignal.any([stop, this.closing.signal]));
  }

  async close(): Promise<void> {
    this.closing.abort();
    this.cache.clear();
    const connection = await this.opening?.catch(() => undefined);
    await connection?.close();
  }
}
