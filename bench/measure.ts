import { median } from 'es-toolkit/math';
import type { Child } from './child.js';

export const CONCURRENCY = 16;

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
    for (; performance.now() - start < seconds * 1000; calls++) await call();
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
