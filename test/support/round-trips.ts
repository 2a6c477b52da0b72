import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { hold } from './hold.js';

/** The part of a `Simulator` that is needed, so that one from the built package will do. */
interface HeldConsole {
  readonly port: number;
  readonly accessPort: number;
  readonly faults: { add(fault: { until?: Promise<unknown> }): () => void };
}

export interface Counted<T> {
  readonly result: T;
  /** How many times the work waited for the console, one after another. */
  readonly trips: number;
  readonly requests: number;
  /** The requests of each round trip, such as `GET /proxy/network/api/self/sites`. */
  readonly rounds: readonly string[][];
}

interface Traffic {
  sent: number;
  ended: number;
  readonly arrived: string[];
  stop(): void;
}

/** Work that may still lead to a request: file access and callbacks that are queued. */
const LOCAL_WORK = /^(FSReq|Immediate|CloseReq)/;
const QUIET_TURNS = 3;

/**
 * Counts the round trips of a server in this process. The simulator holds its replies until the
 * server can send nothing more, and then gives them all at once. So the machine's speed does not
 * matter, and a request that waits for a free connection counts as a later round trip.
 */
export async function countRoundTrips<T>(
  simulator: HeldConsole,
  work: () => Promise<T>,
): Promise<Counted<T>> {
  const traffic = watchTraffic([simulator.port, simulator.accessPort]);
  const rounds: string[][] = [];
  let released = 0;
  let isDone = false;
  let release = hold(simulator);
  const working = work().finally(() => (isDone = true));
  working.catch(() => {});

  // oxlint-disable-next-line no-unmodified-loop-condition -- the work sets it
  for (let quiet = 0; !isDone;) {
    await (traffic.sent === released ? sleep(1) : nextTurn());
    const held = traffic.arrived.slice(released);
    const isWaiting =
      held.length > 0 &&
      traffic.ended >= released &&
      traffic.sent <= released + held.length &&
      !process.getActiveResourcesInfo().some((name) => LOCAL_WORK.test(name));
    quiet = isWaiting ? quiet + 1 : 0;
    if (quiet < QUIET_TURNS) continue;
    rounds.push(held);
    released += held.length;
    quiet = 0;
    release();
    release = hold(simulator);
  }
  release();
  traffic.stop();
  return { result: await working, trips: rounds.length, requests: traffic.sent, rounds };
}

/** Follows the requests to these ports. Event sockets are left out, since no call waits for them. */
function watchTraffic(ports: readonly number[]): Traffic {
  const isWatched = (origin: string): boolean => ports.includes(Number(new URL(origin).port));
  const end = ({ request }: any): unknown => isWatched(request.origin) && traffic.ended++;
  const listeners = Object.entries({
    'undici:request:create': ({ request }: any) => isWatched(request.origin) && traffic.sent++,
    'undici:request:trailers': end,
    'undici:request:error': end,
    'mcp-unifi:simulator': ({ method, path, query, headers }: any) =>
      isWatched(`https://${headers.host}`) &&
      traffic.arrived.push(`${method} ${path}${query && `?${query}`}`),
  });
  for (const [channel, listener] of listeners) subscribe(channel, listener);
  const stop = (): void => {
    for (const [channel, listener] of listeners) unsubscribe(channel, listener);
  };
  const traffic: Traffic = { sent: 0, ended: 0, arrived: [], stop };
  return traffic;
}
