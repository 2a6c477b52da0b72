import { sortBy } from 'es-toolkit/array';
import pLimit from 'p-limit';
import { within } from '../common/async/deadline.js';
import { ToolError } from '../common/errors.js';
import type { ControllerStatus } from './status.js';

/** A younger result is not checked again. */
const FRESH_MS = 20_000;
/** An older result is checked again at once, outside the batch. */
const EXPIRED_MS = 300_000;
/** One refresh checks this many again, or a twentieth of them if that is more. */
const MIN_BATCH = 25;
/** A controller with a problem gets its turn this many times sooner. */
const PROBLEM_WEIGHT = 4;
const AT_ONCE = 32;
const WAIT_MS = 2_000;

/** A row of `GET /status/checks`. Until its first check ends, it has only a name. */
export interface ControllerCheck extends Partial<ControllerStatus> {
  readonly name: string;
}

/** Remembers each controller's last check, so that a refresh costs a few console calls. */
export class ControllerChecks {
  private readonly results = new Map<string, ControllerCheck>();
  private readonly running = new Map<string, Promise<void>>();
  private readonly limit = pLimit(AT_ONCE);

  constructor(private readonly check: (name: string) => Promise<ControllerCheck>) {}

  /** A check that takes long goes on in the background, and a later call has its result. */
  async latest(names: readonly string[]): Promise<ControllerCheck[]> {
    const started = this.due(names).map((name) => this.start(name));
    const first = names.flatMap((name) => (this.results.has(name) ? [] : [this.running.get(name)]));
    await within(WAIT_MS, () => undefined, Promise.all([...started, ...first]));
    return names.map((name) => this.results.get(name) ?? { name });
  }

  stop(): void {
    this.limit.clearQueue();
  }

  private due(names: readonly string[]): string[] {
    const now = Date.now();
    const old = names
      .filter((name) => !this.running.has(name))
      .map((name) => {
        const { checked_at, error } = this.results.get(name) ?? {};
        const age = checked_at ? now - Date.parse(checked_at) : Infinity;
        const atOnce = age >= EXPIRED_MS;
        return { name, age, atOnce, urgency: error ? age * PROBLEM_WEIGHT : age };
      })
      .filter(({ age }) => age >= FRESH_MS);
    const inTurn = sortBy(
      old.filter(({ atOnce }) => !atOnce),
      [({ urgency }) => -urgency],
    ).slice(0, Math.max(MIN_BATCH, Math.ceil(names.length / 20)));
    return [...inTurn, ...old.filter(({ atOnce }) => atOnce)].map(({ name }) => name);
  }

  private start(name: string): Promise<void> {
    const run = this.limit(async () => {
      const result = await this.check(name).catch((error: unknown) => ({
        name,
        reachable: false,
        error: error instanceof ToolError ? error.message : 'The check failed inside this server.',
      }));
      this.results.set(name, { checked_at: new Date().toISOString(), ...result });
      this.running.delete(name);
    });
    this.running.set(name, run);
    return run;
  }
}
