import { uniqBy } from 'es-toolkit';
import { describe, expect, it } from 'vitest';
import { disown, historyOf } from '../network/history-helpers.js';
import { useResetServer } from '../support/reset-server.js';
import { argsOf, networkCases } from '../support/write-case.js';

/** These write in another form than the lists have, or change more than they name. */
const SAMPLE = ['create_iot_network', 'reorder_firewall_policies', 'update_traffic_matching_list'];
const profile = Number(process.env.TEST_PROFILE ?? 10) as 9 | 10 | 11;

const possible = networkCases.filter(
  ({ profiles, sites }) => (profiles?.includes(profile) ?? true) && !sites,
);
const cases = process.env.TEST_ALL_CASES
  ? possible
  : uniqBy(
      possible.filter(({ tool }) => SAMPLE.includes(tool)),
      ({ tool }) => tool,
    );
const reset = useResetServer();

describe.for(cases.map((each) => [each.label, each] as const))('%s', ([, each]) => {
  const start = () => reset({ simulator: { profile } });
  const exported = async (server) => (await server.run('export_config')).config_yaml;

  it('is noted as ours, and so is its undo', async () => {
    const server = await start();
    await historyOf(server);
    const args = await argsOf(server, each);
    const { undoable } = await server.run(each.tool, { ...args, dry_run: true });
    const { change_id } = await server.run(each.tool, { ...args, dry_run: false });
    expect(await historyOf(server, { made: 'elsewhere' })).toEqual([]);
    if (!undoable) return;
    await server.run('undo_change', { change_id });
    expect(await historyOf(server, { made: 'elsewhere' })).toEqual([]);
  });

  it('is reverted if somebody else made it', async () => {
    const server = await start();
    const args = await argsOf(server, each);
    const { undoable } = await server.run(each.tool, { ...args, dry_run: true });
    const before = await exported(server);
    await historyOf(server);
    await server.run(each.tool, { ...args, dry_run: false });
    await disown(server);
    let left = await historyOf(server);
    expect(left.length > 0 || (await exported(server)) === before).toBe(true);
    if (!undoable) return;

    // The history does not know in which order they were made, so one may have to wait for another.
    const errors: string[] = [];
    for (let round = 0; round < 3; round += 1) {
      const refused: any[] = [];
      for (const row of left) {
        const result = await server.run('undo_change', { change_id: row.change_id }).catch(String);
        if (typeof result === 'string') refused.push(row);
        errors.push(typeof result === 'string' ? result : result.warnings.join());
      }
      left = refused;
    }
    // A console cannot empty every field again.
    if (errors.join().includes('cannot be put back')) return;
    expect(await exported(server), errors.join('\n')).toBe(before);
  });
});
