import { once } from 'node:events';
import type { IncomingHttpHeaders, IncomingMessage, RequestOptions } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { noop } from 'es-toolkit/function';
import { attempt } from 'es-toolkit/util';
import { messageOf } from '../../common/errors.js';
import { isFields, textOf } from '../../common/json.js';
import { locateServer } from '../locate-server.js';
import type { OutputOptions } from '../options.js';
import { CommandError } from '../run-command.js';

export interface ClientOptions extends OutputOptions {
  readonly host?: string;
  readonly port?: number;
  readonly url?: string;
  readonly authToken?: string;
}

interface Reply {
  readonly url: string;
  readonly status: number;
  readonly ok: boolean;
  readonly headers: IncomingHttpHeaders;
  readonly body: Buffer;
}

const NEEDS_TOKEN =
  'The server requires authentication. Pass --auth-token TOKEN or set MCP_UNIFI_AUTH_TOKEN.';
/** Calls have no limit here: the server has its own deadlines, and a restore can take minutes. */
const GET_TIMEOUT_MS = 60_000;

/** A running server, over HTTP. */
export class ServerClient {
  constructor(
    readonly url: string,
    private readonly token: string | undefined,
  ) {
    if (token !== undefined && !/^[!-~]+$/.test(token)) {
      throw new CommandError('The token holds a space or a character that is not ASCII.');
    }
  }

  static from(options: ClientOptions): ServerClient {
    const local = locateServer(options);
    const token = (options.authToken ?? local.token)?.trim() || undefined;
    return new ServerClient(options.url === undefined ? local.url : baseOf(options.url), token);
  }

  async get<T>(path: string): Promise<T> {
    return jsonOf<T>(await this.send(path, { signal: AbortSignal.timeout(GET_TIMEOUT_MS) }));
  }

  /** The reply, whatever its status, unless that is a demand for a token. */
  post(path: string, body: unknown): Promise<Reply> {
    return this.send(path, { method: 'POST' }, JSON.stringify(body));
  }

  /** Not through `fetch`, which gives up after five minutes. */
  private async send(path: string, options: RequestOptions, body?: string): Promise<Reply> {
    const url = this.url + path;
    const headers = {
      'content-type': 'application/json',
      ...(this.token !== undefined && { authorization: `Bearer ${this.token}` }),
    };
    const { request } = await (url.startsWith('https:')
      ? import('node:https')
      : import('node:http'));
    let mayHaveRun = false;
    const sent = request(url, { ...options, headers })
      // An error after the reply's head also fails the reading of its body.
      .on('error', noop)
      .on('finish', () => (mayHaveRun = body !== undefined))
      .end(body);
    let reply: Reply;
    try {
      const [head] = (await once(sent, 'response')) as [IncomingMessage];
      const status = head.statusCode ?? 0;
      reply = { url, status, ok: status < 300, headers: head.headers, body: await buffer(head) };
    } catch (error) {
      const advice = mayHaveRun
        ? '. The call may have run all the same, so check before you repeat it.'
        : '';
      throw new CommandError(`No answer from ${this.url}: ${messageOf(error)}${advice}`);
    }
    if (reply.status === 401 && this.token === undefined) throw new CommandError(NEEDS_TOKEN);
    return reply;
  }
}

/** The body of a successful reply; any other ends the command with the server's reason. */
export function jsonOf<T>({ url, status, ok, body }: Reply): T {
  const [, value] = attempt((): unknown => JSON.parse(body.toString()));
  if (ok && value !== null) return value as T;
  const reason = isFields(value) ? textOf(value.error) : 'Is this an mcp-unifi server?';
  throw new CommandError(reason || `${url} answered ${status}.`);
}

/** People paste the address that they gave their MCP client. */
function baseOf(typed: string): string {
  const url = URL.parse(typed.includes('://') ? typed : `http://${typed.trim()}`);
  if (url === null) throw new CommandError('--url is not a URL.', 2);
  return url.origin + url.pathname.replace(/(\/mcp)?\/?$/, '');
}
