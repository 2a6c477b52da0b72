import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { LogFiles } from '../../src/audit/files/log-files.js';
import { type SimulatorOptions, startSimulator } from '../../src/simulator/index.js';
import { Store } from '../../src/store/store.js';
import { Cli, type CliOptions } from '../support/cli.js';
import { tmpdirOnDisk } from '../support/temporary-folder.js';

export const TOKEN = 'the-operations-token';

export interface Answer {
  status: number;
  body: any;
}

export type Call = (tool: string, args?: object) => Promise<Answer>;

/** Takes what must be closed at the end of the test, or of a suite that shares it. */
export type AtEnd = (close: () => Promise<void>) => void;

/** A simulated console that lasts as long as the test. */
export async function simulate(options?: SimulatorOptions, atEnd: AtEnd = onTestFinished) {
  const simulator = await startSimulator(options);
  atEnd(() => simulator.close());
  return simulator;
}

/** As `eventually`, for what takes seconds, such as recovery. Asking often would only cost CPU. */
export function inTime<T>(assertion: () => Promise<T>): Promise<T> {
  return vi.waitFor(assertion, { timeout: 30_000, interval: 400 });
}

/** Settings and a data folder, on which real processes run until the test ends. */
export class Installation extends Cli {
  readonly dataDir: string;
  readonly auditPath: string;

  constructor(env: Record<string, string> = {}, atEnd: AtEnd = onTestFinished) {
    super(
      {
        MCP_HOST: '127.0.0.1',
        MCP_PORT: '0',
        MCP_UNIFI_AUTH_TOKENS: `ops:${TOKEN}:*|admin|approve`,
        MCP_UNIFI_RATE_LIMIT: 'off',
        ...env,
      },
      tmpdirOnDisk(),
    );
    this.dataDir = env.MCP_UNIFI_DATA_DIR ?? this.folder;
    this.auditPath = env.MCP_UNIFI_AUDIT_PATH ?? join(this.dataDir, 'audit.jsonl');
    atEnd(() => this.close());
  }

  async serve(options?: CliOptions) {
    const running = this.spawn([], options);
    return Object.assign(running, clientOf(await running.listening()));
  }

  /** What a command prints with `--json`, run in the test's process. It must succeed. */
  async json(...args: string[]) {
    const { code, stdout, stderr } = await this.runHere([...args, '--json']);
    if (code !== 0) throw new Error(`${args.join(' ')} exited with ${code}: ${stdout}${stderr}`);
    return JSON.parse(stdout);
  }

  /** The report of `audit verify`, with its exit code, run in the test's process. */
  async verify() {
    const { code, stdout } = await this.runHere(['audit', 'verify', '--json']);
    return { code, ...JSON.parse(stdout) };
  }

  async withStore<T>(work: (store: Store) => Promise<T>) {
    const store = await Store.open({ dataDir: this.dataDir, databaseUrl: undefined });
    return work(store).finally(() => store.onApplicationShutdown());
  }

  logFiles() {
    return new LogFiles(this.auditPath).all();
  }

  entries() {
    return this.logFiles().flatMap((path) => entriesIn(readFileSync(path, 'utf8')));
  }
}

export type Server = Awaited<ReturnType<Installation['serve']>>;

/** Passes over a line that a kill has torn. */
export function entriesIn(log: string): any[] {
  return log
    .split('\n')
    .filter((line) => /"ts": ?"[^"]+"}$/.test(line))
    .map((line) => JSON.parse(line));
}

export function clientOf(url: string) {
  async function request(route: string, body?: unknown, token = TOKEN): Promise<Answer> {
    const [method, path] = route.split(' ');
    const response = await fetch(url + path, {
      method,
      headers: {
        authorization: `Bearer ${token}`,
        accept: 'application/json, text/event-stream',
        'content-type': 'application/json',
      },
      ...(body !== undefined && { body: typeof body === 'string' ? body : JSON.stringify(body) }),
    });
    return { status: response.status, body: await response.json() };
  }
  const call: Call = (tool, args = {}) => request(`POST /tools/${tool}`, args);
  const callOverMcp: Call = async (name, args = {}) => {
    const params = { name, arguments: args };
    const message = { jsonrpc: '2.0', id: 1, method: 'tools/call', params };
    const { status, body } = await request('POST /mcp', message);
    return body.result ? answerOf(body.result) : { status, body };
  };
  const readiness = async () => (await request('GET /health/ready')).status;
  return { url, request, call, callOverMcp, readiness };
}

/** An MCP result, in the form of a REST reply. */
export function answerOf(result: any): Answer {
  return { status: result.isError ? 400 : 200, body: JSON.parse(result.content[0].text) };
}

export function newGroup(name: string) {
  return { name, group_type: 'port-group', members: ['8080'] };
}
