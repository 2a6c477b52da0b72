import { strictEqual } from 'node:assert';
import { maxBy, median } from 'es-toolkit';
import { type SimulatedConsole, startConsole } from '../console.js';
import { ALL_MODULES, type Contender, INTERFACES, ours, PEERS, ROWS } from '../contenders.js';
import { type Load, load } from '../measure.js';
import { printTable, times } from '../report.js';
import type { Session } from '../sessions.js';

const WARM_UP_SECONDS = 2;
/** Longer than the cache keeps a reply, so that refilling it is counted. */
const SECONDS = 4;
const ROUNDS = 3;

type Result = Omit<Load, 'calls'> & {
  name: string;
  isPeer: boolean;
  about: Record<string, number>;
};
type Job = (
  session: Session,
  contender: Contender,
) => Promise<{ call: () => Promise<unknown>; about: Result['about'] }>;

/** The same call on every server, from many callers at once. Ours rests on its cache. */
export async function listClients(): Promise<void> {
  const contenders = [...PEERS, ...INTERFACES.map((via) => ours(via))];
  for (const clients of [200, 2000]) {
    await using unifi = await startConsole({ clients });
    const results = await compare(unifi, contenders, async (session, contender) => {
      const [tool, args] = await contender.listClients(unifi);
      const text = session.textOf(await session.call(tool, args));
      strictEqual(text.match(/"mac(Address)?":/g)?.length, ROWS, `${contender.name}'s rows`);
      return {
        call: () => session.callInParts(tool, args),
        about: { 'Text, KB': text.length / 1000 },
      };
    });
    report(`${ROWS} of ${clients} clients`, results);
  }
}

export async function listTools(): Promise<void> {
  await using unifi = await startConsole({ clients: 200 });
  const contenders = [...PEERS, ours('stdio', ALL_MODULES), ours('HTTP', ALL_MODULES)];
  const results = await compare(unifi, contenders, async (session) => {
    const listing = await session.list();
    const Tools: number = JSON.parse(listing.toString()).result.tools.length;
    return {
      call: () => session.listInParts(),
      about: { Tools, 'Bytes a tool': listing.length / Tools },
    };
  });
  report('tools/list', results);
}

async function compare(
  unifi: SimulatedConsole,
  contenders: readonly Contender[],
  job: Job,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const contender of contenders) {
    await using session = await contender.start(unifi);
    const { call, about } = await job(session, contender);
    await load(session.server, call, WARM_UP_SECONDS);
    const rounds: Load[] = [];
    while (rounds.length < ROUNDS) rounds.push(await load(session.server, call, SECONDS));
    results.push({
      name: contender.name,
      isPeer: PEERS.includes(contender),
      cpuMs: median(rounds.map(({ cpuMs }) => cpuMs)),
      perSecond: median(rounds.map(({ perSecond }) => perSecond)),
      about,
    });
  }
  return results;
}

function report(title: string, results: readonly Result[]): void {
  const peers = results.filter(({ isPeer }) => isPeer);
  const leanest = maxBy(peers, ({ cpuMs }) => -cpuMs)!;
  const fastest = maxBy(peers, ({ perSecond }) => perSecond)!;
  printTable(
    title,
    results.map(({ name, cpuMs, perSecond, about }) => ({
      Server: name,
      'CPU a call, ms': cpuMs,
      'Best peer ÷ this': times(leanest.cpuMs / cpuMs),
      'Calls a second': perSecond,
      'This ÷ best peer': times(perSecond / fastest.perSecond),
      ...about,
    })),
  );
}
