import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, beforeEach } from 'vitest';
import type { TestServer, TestServerOptions } from '../../src/testing/index.js';
import { Cloud } from '../../src/unifi/cloud/cloud.js';
import { Fleet } from '../../src/unifi/fleet/fleet.js';
import { startWholeServer } from './whole-catalogue.js';

/** The rate limit's time, on both sides. It jumps ahead when the server has nothing to do but wait. */
export class SkippingClock {
  private time = Date.now();
  readonly now = () => this.time;

  advance(ms: number) {
    this.time += ms;
  }

  drive(server: TestServer, cloud = server.cloud) {
    const skip = async (ms: number, wake: AbortSignal) => {
      const until = this.time + ms;
      // Requests that have had their turn must reach the cloud at the time of that turn.
      for (let seen; seen !== cloud.requests.at(-1); await sleep(15)) seen = cloud.requests.at(-1);
      if (!wake.aborted) this.time = Math.max(this.time, until);
    };
    Object.assign(server.app.get(Cloud).clock, { now: this.now, sleep: skip });
  }
}

/** A server with every tool, whose consoles are behind a simulated cloud with its limits on. */
export async function startCloudServer({ cloud, ...options }: TestServerOptions = {}) {
  const clock = new SkippingClock();
  const server = await startWholeServer({ ...options, cloud: { now: clock.now, ...cloud } });
  clock.drive(server);
  await server.app.get(Fleet).refresh();
  return Object.assign(server, { clock });
}

/** One uncached cloud server for a suite. Each test gets fresh consoles and an unused rate limit. */
export function useCloudServer() {
  const server = {} as Awaited<ReturnType<typeof startCloudServer>>;
  const env = { MCP_UNIFI_CACHE_TTL_MS: '0' };
  beforeAll(async () => void Object.setPrototypeOf(server, await startCloudServer({ env })));
  afterAll(() => server.close());
  beforeEach(() => {
    server.cloud.reset();
    server.clock.advance(3_600_000);
  });
  return server;
}

/** As `startCloudServer`, for a caller who waits and calls again when the rate limit says so. */
export async function startPatientCloudServer(options: TestServerOptions = {}) {
  const server = await startCloudServer(options);
  const call = server.call.bind(server);
  server.call = async (...request) => {
    const reply = await call(...request);
    const [, seconds] = /used up\. Try again in (\d+) s/.exec(reply.body.error) ?? [];
    // An error with a change id would mean that the limit has stopped a change halfway.
    if (!seconds || reply.body.change_id) return reply;
    server.clock.advance(Number(seconds) * 1000);
    return call(...request);
  };
  return server;
}

export const relayed = ({ cloud }: TestServer) =>
  cloud.requests.filter(({ path }) => path.includes('/connector/'));
