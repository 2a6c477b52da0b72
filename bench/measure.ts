import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { median } from 'es-toolkit/math';
import type { Child } from './child.js';

export const CONCURRENCY = 16;

/**
 * Replies pile up outside this process's heap, which V8 answers with full collections. Those would
 * cost the client more than a cached call costs the server, so the replies are freed while young.
 * `npm run bench` also starts with a large heap, since a small one is collected in full all the time.
 */
const CALLS_BETWEEN_COLLECTIONS = 64;
setFlagsFromString('--expose-gc --no-parallel-scavenge');
const collect: (options: { type: 'minor' }) => void = runInNewContext('gc');

export interface Load {
  readonly calls: number;
  readonly perSecond: number;
  /** Of all the server's threads, per call. */
  readonly cpuMs: number;
}

/** Keeps a call in flight for each caller. */
export async function load(
  server: Child,
  call: () => Promise<unknown>,
  seconds: number,
  callers = CONCURRENCY,
): Promise<Load> {
  const before = await server.usage();
  const start = performance.now();
  let calls = 0;
  const worker = async (): Promise<void> => {
    while (performance.now() - start < seconds * 1000) {
      await call();
      if (++calls % CALLS_BETWEEN_COLLECTIONS === 0) collect({ type: 'minor' });
    }
  };
  await Promise.all(Array.from({ length: callers }, worker));
  const perSecond = (calls * 1000) / (performance.now() - start);
  return { calls, perSecond, cpuMs: ((await server.usage()).cpuMs - before.cpuMs) / calls };
}

/** In milliseconds. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function medianTime(runs: number, work: () => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  while (times.length < runs) times.push(await timed(work));
  return median(times);
}
