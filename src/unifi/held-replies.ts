import { CallScope } from '../common/async/call-scope.js';
import type { ConsoleReader } from './console.js';

/** What one change has read. */
class HeldReplies {
  /** By the console's cache, and then by request. Failures are held too. */
  readonly replies = new Map<object, Map<string, Promise<unknown>>>();
  readonly facts = new Map<string, Promise<unknown>>();
  readonly lists = new Set<string>();
  /** When the oldest of the replies was asked for. */
  since = Infinity;

  forget(): void {
    this.replies.clear();
    this.lists.clear();
    this.since = Infinity;
  }
}

const scope = new CallScope<HeldReplies>();

/**
 * Within `work` a console is asked for each thing once, whatever the cache keeps, until `work` itself
 * writes or refreshes. So the tool, the checks and the first write of a change share one reading.
 */
export function holdingReplies<T>(work: () => Promise<T>): Promise<T> {
  return scope.run(new HeldReplies(), work);
}

/** The reply that the running change has for this request, or else that of `read`. */
export function heldOr(cache: object, key: string, read: () => Promise<unknown>): Promise<unknown> {
  const held = scope.current;
  if (!held) return read();
  // Read first, since the cache may hear of another process's write and forget everything.
  const reply = held.replies.get(cache)?.get(key) ?? read();
  held.replies.set(cache, (held.replies.get(cache) ?? new Map<string, never>()).set(key, reply));
  held.since = Math.min(held.since, performance.now());
  return reply;
}

/** The bodies that the running change holds, by application. Reads in flight are not waited for. */
export async function heldBodies(): Promise<Record<string, unknown[]>> {
  const bodies: Record<string, unknown[]> = {};
  for (const replies of scope.current?.replies.values() ?? []) {
    for (const [key, reply] of replies) {
      const [app = ''] = key.split(' ', 1);
      (bodies[app] ??= []).push(
        await Promise.race([reply, Promise.resolve()]).catch(() => undefined),
      );
    }
  }
  return bodies;
}

export function forgetHeldReplies(): void {
  scope.current?.forget();
}

/** How long ago the running change asked for the oldest reply that it holds. */
export function ageOfHeldRepliesMs(): number {
  return Math.max(0, performance.now() - (scope.current?.since ?? Infinity));
}

/** Asks once in a change for what none of its writes alters, such as the console's version. */
export function oncePerChange<T>(
  { controller }: ConsoleReader,
  name: string,
  ask: () => Promise<T>,
): Promise<T> {
  const facts = scope.current?.facts;
  const key = `${controller.name} ${name}`;
  const fact = facts?.get(key) ?? ask();
  if (facts && !facts.has(key)) {
    facts.set(key, fact);
    fact.catch(() => facts.delete(key));
  }
  return fact as Promise<T>;
}

/** Notes that the running change has asked for this whole list, which it then holds. */
export function noteHeldList({ controller }: ConsoleReader, name: string): void {
  scope.current?.lists.add(`${controller.name} ${name}`);
}

/** Whether one record of this list can be had from the list without a request. */
export function holdsList({ controller }: ConsoleReader, name: string): boolean {
  return scope.current?.lists.has(`${controller.name} ${name}`) ?? false;
}
