import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { text } from 'node:stream/consumers';

export type Env = Readonly<Record<string, string>>;

export interface Usage {
  readonly cpuMs: number;
  readonly residentMb: number;
  readonly peakMb: number;
  /** Since the last question. Only with `stall-probe.cjs`. */
  readonly stallMs?: number;
}

export const MAIN = join(import.meta.dirname, '../dist/main.js');
const preloads = new Set(['probe.cjs']);

/** Until disposed, each new process first runs this file of the benchmark's folder. */
export function preloading(file: string): Disposable {
  preloads.add(file);
  return { [Symbol.dispose]: () => void preloads.delete(file) };
}

const scratch = mkdtempSync(join(tmpdir(), 'mcp-unifi-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

export const newFolder = (): string => mkdtempSync(join(scratch, 'run-'));

/** A Node process that sees only the given variables, and no `.env`. */
export class Child implements AsyncDisposable {
  readonly process: ChildProcessByStdio<Writable, Readable, Readable>;
  /** Rejects with the process's error output once it has ended. */
  readonly ended: Promise<never>;

  constructor(args: readonly string[], env: Env = {}) {
    const profile = process.env.BENCH_PROFILE_DIR;
    const flags = profile ? ['--cpu-prof', `--cpu-prof-dir=${profile}`] : [];
    const required = [...preloads].map((file) => `--require=${join(import.meta.dirname, file)}`);
    this.process = spawn(process.execPath, [...flags, ...required, ...args], {
      cwd: scratch,
      env,
      stdio: ['pipe', 'pipe', 'pipe', 'ipc'],
    }) as Child['process'];
    let errors = '';
    this.process.stderr.on('data', (chunk) => (errors = (errors + chunk).slice(-2000)));
    this.ended = once(this.process, 'exit').then(() => {
      throw new Error(`${args.join(' ')} ended: ${errors}`);
    });
    this.ended.catch(() => {});
  }

  async usage(): Promise<Usage> {
    this.process.send('usage');
    const [usage] = await Promise.race([once(this.process, 'message'), this.ended]);
    return usage;
  }

  /** Waits for a command to succeed, and gives what it printed. */
  async output(): Promise<string> {
    const [printed] = await Promise.all([text(this.process.stdout), this.ended.catch(() => {})]);
    return this.process.exitCode === 0 ? printed : this.ended;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.process.kill();
    await this.ended.catch(() => {});
  }
}
