import { isFields, parseJson, textOf } from '../../common/json.js';
import { locateServer } from '../locate-server.js';
import type { OutputOptions } from '../options.js';
import { CommandError } from '../run-command.js';
import { type Reply, type Request, sendRequest } from '../send-request.js';

export interface ClientOptions extends OutputOptions {
  readonly host?: string;
  readonly port?: number;
  readonly url?: string;
  readonly authToken?: string;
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
    return this.send(path, { method: 'POST', body: JSON.stringify(body) });
  }

  private async send(path: string, request: Request): Promise<Reply> {
    const headers = {
      'content-type': 'application/json',
      ...(this.token !== undefined && { authorization: `Bearer ${this.token}` }),
    };
    const reply = await sendRequest(this.url + path, { ...request, headers, server: this.url });
    if (reply.status === 401 && this.token === undefined) throw new CommandError(NEEDS_TOKEN);
    return reply;
  }
}

/** The body of a successful reply; any other ends the command with the server's reason. */
export function jsonOf<T>({ url, status, ok, body }: Reply): T {
  const value = parseJson(body.toString()) ?? null;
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
