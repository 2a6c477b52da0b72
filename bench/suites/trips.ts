import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { countBy, orderBy, sumBy } from 'es-toolkit';
import { type Counted, countRoundTrips } from '../../test/support/round-trips.js';
import { sampleReads } from '../../test/support/sample-reads.js';
import { ALL_MODULES, NO_CACHE } from '../contenders.js';
import { printTable } from '../report.js';

const ROOT = join(import.meta.dirname, '../..');
const WORST = 15;
const PROFILE = 10;

interface WriteCase {
  readonly tool: string;
  readonly title?: string;
  readonly args: object | ((run: unknown) => Promise<object>);
  readonly profiles?: readonly number[];
  readonly sites?: number;
}

type Count = Omit<Counted<unknown>, 'result'> & { readonly label: string };

/**
 * The round trips and requests of every tool, with nothing cached. BENCH_TOOLS is a pattern that
 * picks tools. BENCH_DETAIL=1 prints every tool, and BENCH_DETAIL=2 its requests too.
 */
export async function trips(): Promise<void> {
  const { startTestServer } = await import(join(ROOT, 'dist/testing/index.js'));
  const picked = new RegExp(process.env.BENCH_TOOLS ?? '');
  const env = { ...ALL_MODULES, ...NO_CACHE, MCP_UNIFI_RATE_LIMIT: '1000000/s' };
  const counts: Record<string, Count[]> = { Reads: [], Previews: [], Writes: [], Undos: [] };
  const cases = (await writeCases()).filter(({ tool }) => picked.test(tool));

  for (const sites of new Set([undefined, ...cases.map((each) => each.sites)])) {
    const server = await startTestServer({ env, simulator: { profile: PROFILE, sites } });
    const store = new DatabaseSync(join(server.dataDir, 'store.db'));
    const run = (tool: string, args?: object): Promise<any> => server.run(tool, args);
    const count = async (kind: string, label: string, tool: string, args: object): Promise<any> => {
      const call = (name: string, given: object): Promise<Counted<any>> =>
        countRoundTrips(server.simulator, () => server.call(name, given));
      let counted = await call(tool, args);
      // The call that confirms plans again and then writes, so it is the one that counts.
      const { preview, token } = counted.result.body;
      if (preview && token) counted = await call('confirm_destructive_action', { token });
      if (!counted.result.ok) throw new Error(`${label}: ${JSON.stringify(counted.result.body)}`);
      counts[kind]!.push({ ...counted, label });
      return counted.result.body;
    };

    // A login is made once for a server, not for a call.
    await Promise.all([run('list_networks'), run('list_cameras')]);
    const reads = sites ? [] : await sampleReads((await server.request('/tools')).body.tools, run);
    for (const [tool, args] of reads.filter(([name]) => picked.test(name))) {
      await count('Reads', tool, tool, args);
    }
    for (const { tool, title, args } of cases.filter((each) => each.sites === sites)) {
      server.simulator.reset();
      // A console that is reset gives out the same ids again.
      store.exec('delete from changed_ids');
      const label = [tool, title].filter(Boolean).join(': ');
      const given = typeof args === 'function' ? await args(run) : args;
      const { undoable } = await count('Previews', label, tool, { ...given, dry_run: true });
      const { change_id } = await count('Writes', label, tool, { ...given, dry_run: false });
      if (undoable) await count('Undos', label, 'undo_change', { change_id });
    }
    store.close();
    await server.close();
  }
  for (const [kind, all] of Object.entries(counts)) if (all.length > 0) report(kind, all);
}

async function writeCases(): Promise<WriteCase[]> {
  const tests = join(ROOT, 'test');
  const files = readdirSync(tests, { recursive: true, encoding: 'utf8' }).filter((path) =>
    /write-cases.+\.ts$/.test(path),
  );
  const lists: { default: WriteCase[] }[] = await Promise.all(
    files.map((path) => import(join(tests, path))),
  );
  return lists
    .flatMap((list) => list.default)
    .filter(({ profiles }) => profiles?.includes(PROFILE) ?? true);
}

function report(kind: string, counts: readonly Count[]): void {
  const detail = Number(process.env.BENCH_DETAIL ?? 0);
  const worstFirst = orderBy(counts, ['trips', 'requests'], ['desc']);
  const shown = detail ? worstFirst : worstFirst.slice(0, WORST);
  printTable(
    `${kind}, worst first`,
    shown.map((count) => ({
      Call: `\`${count.label}\``,
      'Round trips': count.trips,
      Requests: count.requests,
    })),
  );
  const spread = Object.entries(countBy(counts, (count) => count.trips))
    .map(([waits, calls]) => `${calls} wait for ${waits}`)
    .join(', ');
  const requests = sumBy(counts, (count) => count.requests);
  console.log(`\nOf ${counts.length} calls with ${requests} requests in all, ${spread}.`);
  if (detail < 2) return;
  for (const { label, rounds } of shown) {
    console.log(`\n${label}\n${rounds.map((round) => `- ${round.join(', ')}`).join('\n')}`);
  }
}
