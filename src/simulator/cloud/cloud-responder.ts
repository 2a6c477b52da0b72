import { channel } from 'node:diagnostics_channel';
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { fieldsIn } from '../../common/json.js';
import type { Fault, Faults, LoggedRequest } from '../faults.js';
import { encode, log, readBody } from '../responder.js';
import type { Routing } from '../routing.js';
import { Answer, Refusal } from '../simulated-app.js';
import type { CloudConsole } from './cloud-console.js';
import { type Connector, connectorTarget } from './connector.js';
import { cloudError } from './errors.js';

/** Tests listen here, to hold requests and replies against Ubiquiti's document. */
const exchanges = channel('mcp-unifi:simulated-cloud');

export interface CloudRequest extends LoggedRequest {
  /** Missing until it is answered. */
  status?: number;
}

interface Account {
  readonly apiKey: string;
  readonly consoles: readonly CloudConsole[];
  readonly faults: Faults;
}

/** Takes a request through the log, the faults and the key check, to Site Manager or a console. */
export class CloudResponder {
  readonly requests: CloudRequest[] = [];

  constructor(
    private readonly account: Account,
    private readonly connector: Connector,
  ) {}

  async respond(routing: Routing, incoming: IncomingMessage, out: ServerResponse): Promise<void> {
    const { headers } = incoming;
    const request = this.receive(incoming, await readBody(incoming));
    const fault = this.account.faults.strike(request);
    if (fault.delayMs) await sleep(fault.delayMs, undefined, { ref: false });
    await fault.until;
    if (fault.hang) return;
    const imposed = imposedBy(fault);
    const served =
      (!imposed || fault.applied) && (await this.serve(routing, request, headers).catch(refusalOf));
    const answer = encode(imposed ?? served);
    if (fault.dropConnection) return void out.destroy();
    request.status = answer.status;
    const reply = {
      status: answer.status,
      body: answer.body,
      headers: { ...answer.headers, ...fault.headers },
    };
    exchanges.publish({ ...request, headers, reply });
    out.writeHead(reply.status, reply.headers).end(reply.body);
  }

  /** The real cloud drops the upgrade, and the console then finds no such route. */
  async upgrade(_: Routing, incoming: IncomingMessage, socket: Duplex): Promise<void> {
    this.receive(incoming, undefined).status = 404;
    socket.end('HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n');
  }

  private receive({ method = 'GET', url = '/' }: IncomingMessage, body: unknown): CloudRequest {
    const [path = '/', query = ''] = url.split('?');
    const target = method === 'GET' ? undefined : connectorTarget(path);
    const write = target && this.find(target.id)?.simulator.isWrite(method, target.url, body);
    const request = { method, path, query, body, write: write ?? false };
    log(this.requests, request);
    return request;
  }

  private async serve(
    routing: Routing,
    { method, path, query, body }: LoggedRequest,
    headers: IncomingHttpHeaders,
  ): Promise<unknown> {
    const key = headers['x-api-key'];
    const target = connectorTarget(query ? `${path}?${query}` : path);
    // The 403 for a wrong key was measured on the connector. Site Manager's document gives 401.
    if (key !== this.account.apiKey) throw cloudError(key && target ? 403 : 401);
    if (target) {
      const found = this.find(target.id);
      if (found) return this.connector.relay(found, { method, url: target.url, headers }, body);
      throw cloudError(403, 'forbidden', 'insufficient permissions or not the owner of the host');
    }
    const { route, params } = routing.find(method, path);
    if (!route) throw cloudError(404);
    const request = { method, path, params, headers, sent: body, body: fieldsIn(body) };
    return route.handle({ ...request, query: new URLSearchParams(query), credential: 'key' });
  }

  private find(id: string): CloudConsole | undefined {
    return this.account.consoles.find((each) => each.id === id);
  }
}

function imposedBy({ status, body }: Fault): Answer | undefined {
  if (status === undefined) return undefined;
  return body === undefined ? cloudError(status).answer : new Answer(status, body);
}

function refusalOf(error: unknown): Answer {
  return (error instanceof Refusal ? error : cloudError(500)).answer;
}
