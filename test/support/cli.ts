import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { vi } from 'vitest';
import { runHere } from './run-here.js';

export const dist = (path: string) => fileURLToPath(new URL(`../../dist/${path}`, import.meta.url));

/** A process that ends within seconds gains nothing from optimising or from collecting early. */
export const SHORT_LIVED = [
  '--no-opt',
  '--liftoff-only',
  '--single-threaded-gc',
  '--min-semi-space-size=16',
  '--initial-old-space-size=128',
];

/** Node's arguments for a file under dist/. */
export const built = (bin = 'main.js') => [...SHORT_LIVED, dist(bin)];

export interface CliOptions {
  env?: Record<string, string>;
  /** A file under dist/; `main.js` unless given. */
  bin?: string;
  /** `SHORT_LIVED` unless given, so a test of memory runs on V8's own settings. */
  nodeArgs?: string[];
}

/** Runs the built program in a folder of its own, which is also its data folder. */
export class Cli {
  readonly folder: string;
  private readonly children: ReturnType<Cli['spawn']>[] = [];

  constructor(
    private readonly env: Record<string, string> = {},
    parent = tmpdir(),
  ) {
    this.folder = mkdtempSync(join(parent, 'mcp-unifi-cli-'));
  }

  environment(extra: Record<string, string> = {}): Record<string, string> {
    return { TMPDIR: this.folder, MCP_UNIFI_DATA_DIR: this.folder, ...this.env, ...extra };
  }

  spawn(
    args: string[],
    { env, bin = 'main.js', nodeArgs = SHORT_LIVED }: CliOptions = {},
  ): Running {
    const running = new Running(
      [...nodeArgs, dist(bin), ...args],
      this.folder,
      this.environment(env),
    );
    this.children.push(running);
    return running;
  }

  run(args: string[], options?: CliOptions) {
    return this.spawn(args, options).ended;
  }

  /** As `run`, but in the test's own process. */
  runHere(args: string[], { env }: Pick<CliOptions, 'env'> = {}) {
    return runHere(args, this.folder, this.environment(env));
  }

  async close() {
    for (const { child } of this.children) child.kill('SIGKILL');
    await Promise.all(this.children.map(({ ended }) => ended));
    rmSync(this.folder, { recursive: true, force: true });
  }
}

class Running {
  readonly child;
  readonly ended: Promise<{ code: number | null; stdout: string; stderr: string }>;
  stdout = '';
  stderr = '';

  constructor(args: string[], cwd: string, env: Record<string, string>) {
    this.child = spawn(process.execPath, args, { cwd, env });
    this.child.stdout.setEncoding('utf8').on('data', (text) => (this.stdout += text));
    this.child.stderr.setEncoding('utf8').on('data', (text) => (this.stderr += text));
    this.ended = once(this.child, 'close').then(([code]) => ({
      code,
      stdout: this.stdout,
      stderr: this.stderr,
    }));
  }

  /** Waits until the process has printed this, and gives the first group or the whole match. */
  printed(pattern: RegExp): Promise<string> {
    return vi.waitFor(
      () => {
        const match = pattern.exec(this.stdout + this.stderr);
        if (!match) throw new Error(`Not printed: ${pattern}\n${this.stdout}${this.stderr}`);
        return match[1] ?? match[0];
      },
      { timeout: 50_000 },
    );
  }

  /** The URL of a server, once it listens. */
  listening(): Promise<string> {
    return this.printed(/MCP is at (\S+?)\/mcp/);
  }
}

/** Options that run a script in a process before the program. */
export const preloading = (script: string) => ({
  nodeArgs: [...SHORT_LIVED, '--import', `data:text/javascript,${encodeURIComponent(script)}`],
});

/** Options that make a process do its repeating work ten times as often. */
export const SHORT_INTERVALS = preloading(`const real = setInterval;
  globalThis.setInterval = (work, ms, ...rest) => real(work, ms / 10, ...rest);`);

/** Options that make a process print `loaded URL` for each module that it imports. */
export const LIST_MODULES = {
  nodeArgs: [...SHORT_LIVED, '--import', new URL('list-modules.mjs', import.meta.url).href],
};
