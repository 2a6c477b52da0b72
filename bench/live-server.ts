import { setTimeout as sleep } from 'node:timers/promises';
import { median, sumBy } from 'es-toolkit';
import type { SimulatedConsole } from './console.js';
import { type Interface, ours, ROWS } from './contenders.js';
import { timed } from './measure.js';
import { replay, type ReplayedConsole } from './replay.js';
import type { Session } from './sessions.js';

/** At 0 the server would keep nothing live. */
const SHORTEST_CACHE = { MCP_UNIFI_CACHE_TTL_MS: '1' };
/** Long enough to hold one resync. */
const COST_SECONDS = 30;

/** Our server while it keeps a site's clients live, with a console of its own. */
export class LiveServer implements AsyncDisposable {
  private constructor(
    readonly via: Interface,
    readonly session: Session,
    readonly unifi: ReplayedConsole,
    private readonly firstCallMs: number,
  ) {}

  static async start(via: Interface, simulator: SimulatedConsole): Promise<LiveServer> {
    const unifi = await replay(simulator);
    await unifi.switchTo(simulator);
    const session = await ours(via, SHORTEST_CACHE).start(unifi);
    // This has the console record its reply, and starts no following.
    await session.call('list_top_talkers');
    const firstCallMs = await timed(() => session.call('list_clients', { limit: ROWS }));
    return new LiveServer(via, session, unifi, firstCallMs);
  }

  /** Resolves once the server answers without asking the console. */
  async follow(): Promise<void> {
    const deadline = Date.now() + 60_000;
    for (; Date.now() < deadline; await sleep(200)) {
      const { result, read_at } = await this.session.json('list_clients', { limit: 1 });
      const mac = result[0].hostname;
      if (read_at && (await this.session.json('get_client_stats', { mac })).read_at) return;
    }
    throw new Error('The server does not keep the clients live.');
  }

  async withAllFrames<T>(work: () => Promise<T>): Promise<T> {
    this.unifi.socket.isBusy = true;
    return work().finally(() => (this.unifi.socket.isBusy = false));
  }

  /** One listing a second, as a model might ask, with all the frames and a resync. */
  async costs(): Promise<Record<string, number>> {
    const { session, unifi } = this;
    await this.follow();
    const before = { ...unifi.served, ...(await session.server.usage()) };
    const waits: number[] = [];
    const ms = await timed(() =>
      this.withAllFrames(async () => {
        while (waits.length < COST_SECONDS) {
          await sleep(1000);
          waits.push(await timed(() => session.call('list_clients', { limit: ROWS })));
        }
      }),
    );
    const after = await session.server.usage();
    return {
      'First call, ms': this.firstCallMs,
      'Later calls, ms': median(waits),
      'CPU, % of a core': (100 * (after.cpuMs - before.cpuMs)) / ms,
      'Frames, KB a second': sumBy(unifi.socket.frames, ({ length }) => length) / 1000,
      [`Requests in ${COST_SECONDS} s`]: unifi.served.requests - before.requests,
      'Resident, MB': after.residentMb,
    };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.session[Symbol.asyncDispose]();
    await this.unifi[Symbol.asyncDispose]();
  }
}
