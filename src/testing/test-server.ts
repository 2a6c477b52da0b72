import { readFile } from 'node:fs/promises';
import * as http from 'node:http';
import * as https from 'node:https';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { type Fields, isFields } from '../common/json.js';
import type { Settings } from '../config/settings.js';
import type { RunningServer } from '../server.js';
import type { SimulatedCloud, Simulator } from '../simulator/index.js';

// oxlint-disable-next-line typescript/no-explicit-any -- a test asserts the shape that it expects
type Json = any;

export interface TestReply {
  readonly status: number;
  readonly ok: boolean;
  /** Parsed JSON, or the bytes of a picture. */
  readonly body: Json;
}

interface CallOptions {
  /** The client that calls; `admin` unless given. */
  readonly as?: string;
}

export class TestServer {
  readonly url: string;
  readonly app: NestFastifyApplication;
  readonly dataDir: string;

  constructor(
    private readonly server: RunningServer,
    private readonly settings: Settings,
    /** Each client's secret, by its id. */
    readonly tokens: Readonly<Record<string, string>>,
    private readonly simulated: Simulator | SimulatedCloud,
    private readonly cleanUp: () => Promise<void>,
  ) {
    this.url = server.url;
    this.app = server.app;
    this.dataDir = settings.dataDir;
  }

  /** The console, or the first of those behind the cloud. */
  get simulator(): Simulator {
    return 'consoles' in this.simulated ? this.simulated.first.simulator : this.simulated;
  }

  get cloud(): SimulatedCloud {
    if ('consoles' in this.simulated) return this.simulated;
    throw new Error('The test server was started without the option `cloud`.');
  }

  /** Any route, with a client's token. With a body it is a POST. */
  async request(path: string, options: CallOptions & { body?: unknown } = {}): Promise<TestReply> {
    const { as = 'admin', body } = options;
    const token = this.tokens[as];
    if (token === undefined) throw new Error(`The test server has no client '${as}'.`);
    const response = await send(this.url + path, token, body);
    const { statusCode: status = 0, headers } = response;
    const bytes = Buffer.concat((await response.toArray()) as Buffer[]);
    const isJson = headers['content-type']?.includes('json');
    const content: unknown = isJson ? JSON.parse(bytes.toString()) : bytes;
    return { status, ok: status < 300, body: content };
  }

  /** Calls a tool over REST. */
  call(tool: string, args: object = {}, options: CallOptions = {}): Promise<TestReply> {
    return this.request(`/tools/${encodeURIComponent(tool)}`, { ...options, body: args });
  }

  /** Calls a tool to its end, confirming if it asks for that. Throws if it fails. */
  async run(tool: string, args: object = {}, options: CallOptions = {}): Promise<Json> {
    const reply = await this.call(tool, args, options);
    const body: unknown = reply.body;
    if (!reply.ok) throw new Error(`${tool} answered ${reply.status}: ${JSON.stringify(body)}`);
    return isFields(body) && body.preview === true && typeof body.token === 'string'
      ? this.run('confirm_destructive_action', { token: body.token }, options)
      : body;
  }

  async auditEntries(): Promise<Record<string, Json>[]> {
    const lines = (await readFile(this.settings.audit.path, 'utf8')).split('\n').filter(Boolean);
    return lines.map((line) => JSON.parse(line) as Fields);
  }

  async close(): Promise<void> {
    await this.server.close();
    await this.cleanUp();
  }
}

/** Not `fetch`, which costs more than most calls do. */
function send(url: string, token: string, body: unknown): Promise<http.IncomingMessage> {
  const method = body === undefined ? 'GET' : 'POST';
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const { request } = url.startsWith('https:') ? https : http;
  return new Promise((resolve, reject) => {
    request(url, { method, headers }, resolve).on('error', reject).end(JSON.stringify(body));
  });
}
