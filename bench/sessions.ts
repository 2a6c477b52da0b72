import { sumBy } from 'es-toolkit';
import { Pool } from 'undici';
import type { Child } from './child.js';

/** The newest revision that every contender speaks. */
const REVISION = '2025-11-25';
const NEWLINE = 10;
/** Searching a long reply for the error flag would cost more than the server's whole call. */
const MAX_ERROR_BYTES = 8000;
/** A reply's kind is within so many bytes of its start, and its id of its end. */
const EDGE_BYTES = 40;

/** A reply as it arrived. */
type Parts = readonly Buffer[];

interface Waiter {
  readonly resolve: (reply: Parts) => void;
  readonly reject: (error: unknown) => void;
}

/** A client that leaves replies unparsed, so that it takes little of the machine from the server. */
export abstract class Session implements AsyncDisposable {
  constructor(readonly server: Child) {}

  async call(name: string, args: object = {}): Promise<Buffer> {
    return Buffer.concat(await this.callInParts(name, args));
  }

  /** For a load. To join the parts of a long reply would cost more than the server's whole call. */
  async callInParts(name: string, args: object): Promise<Parts> {
    const parts = await this.request('tools/call', { name, arguments: args });
    const isShort = sumBy(parts, ({ length }) => length) < MAX_ERROR_BYTES;
    if (isShort && parts.join('').includes('"isError":true')) {
      throw new Error(`${name} failed: ${parts.join('')}`);
    }
    return parts;
  }

  /** The text that a model would read. */
  textOf(reply: Buffer): string {
    return JSON.parse(reply.toString()).result.content[0].text;
  }

  async json(name: string, args?: object): Promise<any> {
    return JSON.parse(this.textOf(await this.call(name, args)));
  }

  async list(): Promise<Buffer> {
    return Buffer.concat(await this.listInParts());
  }

  listInParts(): Promise<Parts> {
    return this.request('tools/list', {});
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.server[Symbol.asyncDispose]();
  }

  protected async request(method: string, params: object): Promise<Parts> {
    const reply = await this.exchange({ jsonrpc: '2.0', method, params });
    if (Buffer.concat(reply, EDGE_BYTES).includes('"result"')) return reply;
    throw new Error(`${method} failed: ${reply.join('')}`);
  }

  protected abstract exchange(message: object): Promise<Parts>;
}

export class StdioSession extends Session {
  private readonly waiting = new Map<number, Waiter>();
  private partial: Buffer[] = [];
  private lastId = 0;

  static async open(server: Child): Promise<StdioSession> {
    const session = new StdioSession(server);
    server.process.stdout.on('data', (chunk: Buffer) => session.receive(chunk));
    server.ended.catch((error) => session.waiting.forEach(({ reject }) => reject(error)));
    const clientInfo = { name: 'bench', version: '1' };
    await session.request('initialize', {
      protocolVersion: REVISION,
      capabilities: {},
      clientInfo,
    });
    session.send({ jsonrpc: '2.0', method: 'notifications/initialized' });
    return session;
  }

  protected exchange(message: object): Promise<Parts> {
    const id = ++this.lastId;
    this.send({ ...message, id });
    return new Promise((resolve, reject) => this.waiting.set(id, { resolve, reject }));
  }

  private send(message: object): void {
    this.server.process.stdin.write(`${JSON.stringify(message)}\n`);
  }

  private receive(chunk: Buffer): void {
    let rest = chunk;
    for (let end = rest.indexOf(NEWLINE); end >= 0; end = rest.indexOf(NEWLINE)) {
      const line = [...this.partial, rest.subarray(0, end)];
      [this.partial, rest] = [[], rest.subarray(end + 1)];
      const tail = line.map((part) => part.toString('latin1', part.length - EDGE_BYTES)).join('');
      const id = Number(/"id":(\d+)\}$/.exec(tail)?.[1] ?? JSON.parse(line.join('')).id);
      this.waiting.get(id)?.resolve(line);
      this.waiting.delete(id);
    }
    if (rest.length > 0) this.partial.push(rest);
  }
}

export class HttpSession extends Session {
  private readonly pool: Pool;

  constructor(
    server: Child,
    readonly url: string,
    readonly token: string,
  ) {
    super(server);
    this.pool = new Pool(url);
  }

  override async [Symbol.asyncDispose](): Promise<void> {
    await this.pool.destroy();
    await super[Symbol.asyncDispose]();
  }

  protected exchange(message: object): Promise<Parts> {
    return this.post('/mcp', { ...message, id: 1 });
  }

  protected post(path: string, body: object): Promise<Parts> {
    const headers = {
      authorization: `Bearer ${this.token}`,
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
      'mcp-protocol-version': REVISION,
    };
    const chunks: Buffer[] = [];
    let status: number;
    return new Promise((resolve, reject) =>
      this.pool.dispatch(
        { method: 'POST', path, headers, body: JSON.stringify(body) },
        {
          onRequestStart: () => {},
          onResponseStart: (_, code) => void (status = code),
          onResponseData: (_, chunk) => void chunks.push(chunk),
          onResponseError: (_, error) => reject(error),
          onResponseEnd: () => {
            if (status === 200) resolve(chunks);
            else reject(new Error(`${path} answered ${status}: ${chunks.join('')}`));
          },
        },
      ),
    );
  }
}

export class RestSession extends HttpSession {
  override callInParts(name: string, args: object): Promise<Parts> {
    return this.post(`/tools/${name}`, args);
  }

  override textOf(reply: Buffer): string {
    return reply.toString();
  }
}
