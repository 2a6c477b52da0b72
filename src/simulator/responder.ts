import { channel } from 'node:diagnostics_channel';
import { STATUS_CODES, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../common/errors.js';
import { isImmutable } from '../common/immutable.js';
import { isFields, parseJson } from '../common/json.js';
import { memoizeWeakly } from '../common/memoize-weakly.js';
import { tamper, type Fault, type Faults, type LoggedRequest } from './faults.js';
import { classicError } from './network/replies.js';
import { UPGRADE, type Match, type Routing } from './routing.js';
import type { Sessions } from './sessions.js';
import { Answer, Refusal, type SimulatedRequest } from './simulated-app.js';
import { WEB_PAGE } from './unifi-os.js';

const LOG_LIMIT = 10_000;
/** Smaller replies are cheap to make afresh. */
const KEEP_FROM_BYTES = 128 * 1024;
const KEPT_LIMIT = 256;

/** Tests listen here, to hold what is sent to any simulator against the API's documents. */
const exchanges = channel('mcp-unifi:simulator');

export type Encoded = Answer & { readonly body: Buffer };
export interface RequestHead extends Pick<IncomingMessage, 'method' | 'url' | 'headers'> {
  /** The cloud's connector has vouched for the request, so it needs no credential of the console. */
  readonly isRelayed?: boolean;
}

export interface Handled {
  /** Missing if the console never answers. */
  readonly answer?: Encoded;
  readonly fault: Fault;
}

/** Takes a request through the log, the faults and its route. */
export class Responder {
  readonly requests: LoggedRequest[] = [];
  private readonly kept = new Map<string, Encoded>();

  constructor(
    private readonly sessions: Sessions,
    private readonly faults: Faults,
    private readonly networkVersion: () => string,
  ) {}

  /** Drops the large replies that are kept as bytes. */
  forget(): void {
    this.kept.clear();
  }

  async respond(routing: Routing, incoming: IncomingMessage, out: ServerResponse): Promise<void> {
    const { answer, fault } = await this.handle(routing, incoming, await readBody(incoming));
    if (!answer) return;
    if (fault.dropConnection) return void out.destroy();
    out.writeHead(answer.status, { ...answer.headers, ...fault.headers });
    if (!fault.cutOff) return void out.end(answer.body);
    out.write(answer.body.subarray(0, answer.body.length / 2), () => out.destroy());
  }

  async handle(routing: Routing, head: RequestHead, sent: unknown): Promise<Handled> {
    const { match, request, logged } = this.receive(routing, head, sent);
    exchanges.publish({ ...logged, headers: head.headers, version: this.networkVersion() });
    const fault = this.faults.strike(logged);
    if (fault.delayMs) await sleep(fault.delayMs, undefined, { ref: false });
    await fault.until;
    if (fault.hang) return { fault };
    const body = await tamper(request.body, fault);
    return { fault, answer: imposedBy(fault) ?? this.answer(match, { ...request, body }, logged) };
  }

  async upgrade(routing: Routing, incoming: IncomingMessage, socket: Duplex): Promise<void> {
    const { WebSocketServer } = await import('ws');
    const { match, request, logged } = this.receive(routing, incoming, undefined, UPGRADE);
    const route = match.socket;
    const refusal =
      imposedBy(this.faults.strike(logged)) ??
      match.guard?.(request) ??
      (route ? attempt(() => route.admit?.(request)) : new Answer(404));
    if (refusal instanceof Answer) {
      const status = `${refusal.status} ${STATUS_CODES[refusal.status]}`;
      return void socket.end(`HTTP/1.1 ${status}\r\nContent-Length: 0\r\n\r\n`);
    }
    new WebSocketServer({ noServer: true }).handleUpgrade(incoming, socket, Buffer.of(), (ws) => {
      ws.on('error', () => ws.terminate());
      route?.open(ws, request);
    });
  }

  private receive(
    routing: Routing,
    { method = 'GET', url = '/', headers, isRelayed }: RequestHead,
    sent: unknown,
    filedUnder = method,
  ): { match: Match; request: SimulatedRequest; logged: LoggedRequest } {
    const [path = '/', query = ''] = url.split('?');
    const match = routing.find(filedUnder, path);
    const logged = { method, path, query, body: sent, write: isWrite(match, method, path, sent) };
    log(this.requests, logged);
    const request = {
      method,
      path,
      headers,
      sent,
      params: match.params,
      query: new URLSearchParams(query),
      body: isFields(sent) ? structuredClone(sent) : {},
      credential: isRelayed ? ('cloud' as const) : this.sessions.identify(headers),
    };
    return { match, request, logged };
  }

  private answer(match: Match, request: SimulatedRequest, logged: LoggedRequest): Encoded {
    const { route, guard } = match;
    const refusal = guard?.(request, logged.write);
    if (refusal || !route) return encode(refusal ?? new Answer(404, 'Not Found'));
    if (logged.write || this.kept.size > KEPT_LIMIT) this.forget();
    const key = `${request.method} ${request.credential} ${logged.path}?${logged.query}`;
    const answer = this.kept.get(key) ?? encode(attempt(() => route.handle(request)));
    const keepable = request.method === 'GET' && request.path.includes('/api/s/');
    if (keepable && answer.body.length >= KEEP_FROM_BYTES) this.kept.set(key, answer);
    return answer;
  }
}

export function isWrite({ route }: Match, method: string, path: string, sent: unknown): boolean {
  const onlyReads = typeof route?.search === 'function' ? route.search(sent) : route?.search;
  return method !== 'GET' && !onlyReads && !path.endsWith('/login');
}

export function log<Entry>(entries: Entry[], entry: Entry): void {
  if (entries.push(entry) > LOG_LIMIT) entries.splice(0, LOG_LIMIT / 2);
}

export async function readBody(incoming: IncomingMessage): Promise<unknown> {
  if (incoming.method === 'GET') return undefined;
  const body = await text(incoming);
  const parsed = parseJson(body);
  return parsed === undefined ? body || undefined : parsed;
}

function attempt(work: () => unknown): unknown {
  try {
    return work();
  } catch (error) {
    return error instanceof Refusal ? error.answer : new Answer(500, messageOf(error));
  }
}

function imposedBy({ html, status, body }: Fault): Encoded | undefined {
  if (html) return encode(WEB_PAGE);
  if (status === undefined) return undefined;
  const usual = status === 400 ? classicError('Invalid').answer.body : STATUS_CODES[status];
  return encode(new Answer(status, body ?? usual));
}

export function encode(result: unknown): Encoded {
  const {
    status,
    body = '',
    headers,
  } = result instanceof Answer ? result : new Answer(200, result);
  const isText = typeof body === 'string';
  const bytes = Buffer.isBuffer(body) ? body : Buffer.from(isText ? body : jsonOf(body));
  const type = isText ? 'text/plain; charset=utf-8' : 'application/json; charset=utf-8';
  const described = { 'content-type': type, 'content-length': bytes.length, ...headers };
  return new Answer(status, bytes, described) as Encoded;
}

const keptJsonOf = memoizeWeakly((row: object) => JSON.stringify(row));

/** The generated policies are most of what a change reads, and are written out only once. */
function jsonOf(body: unknown): string {
  if (!Array.isArray(body) || !body.some(isImmutable)) return JSON.stringify(body);
  return `[${body.map((row) => (isImmutable(row) ? keptJsonOf(row) : JSON.stringify(row))).join()}]`;
}
