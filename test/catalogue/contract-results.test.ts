import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { keysIn, missingFrom, promisedBy } from '../support/contract-keys.js';
import { readReference, withoutReference } from '../support/reference.js';
import { useResetServer } from '../support/reset-server.js';
import { sampleReads } from '../support/sample-reads.js';
import { startWholeServer, toolsOf } from '../support/whole-catalogue.js';
import { argsOf, writeCases } from '../support/write-case.js';

const contract: any[] = withoutReference ? [] : readReference('compat', 'tools.json');
const named = (tools: any[]) => tools.map((tool) => [tool.name, tool] as const);

/** What reads as a key in the contract and is not one that a result must hold. */
const ABSENT: Record<string, string[]> = {
  // Words that stand for several keys.
  get_site_health: ['metrics'],
  update_clients: ['dry run: would_update.changes.field'],
  // Passed on where a console sends them, which the simulator does not.
  list_ap_groups: ['site_id'],
  get_speedtest_results: ['server'],
};

/** Records that have every field: the first client is wired, and the first network has no VLAN. */
const FULLEST = {
  get_client_stats: [{ mac: 'maya-laptop' }, { mac: 'NAS' }],
  get_network_details: [{ name: 'Staff' }],
};

/** These need Network 9, or give a picture inside JSON only with `MCP_UNIFI_RESPONSE_DETAIL=full`. */
const ON_LEGACY = ['list_firewall_rules', 'get_snapshot', 'get_event_thumbnail'];

describe.skipIf(withoutReference)("results hold the Python server's keys", () => {
  describe('reads', () => {
    let servers;
    let samples;

    beforeAll(async () => {
      servers = {
        zones: await startWholeServer(),
        legacy: await startWholeServer({
          simulator: { profile: 9 },
          env: { MCP_UNIFI_RESPONSE_DETAIL: 'full' },
        }),
      };
      const tools = (await toolsOf(servers.zones)).filter(({ name }) =>
        contract.some((tool) => tool.name === name),
      );
      samples = new Map(await sampleReads(tools, (tool, args) => servers.zones.run(tool, args)));
    });
    afterAll(() => Promise.all(Object.values<any>(servers).map((server) => server.close())));

    it.for(named(contract.filter(({ mutates }) => !mutates)))('%s', async ([name, { returns }]) => {
      const server = ON_LEGACY.includes(name) ? servers.legacy : servers.zones;
      const calls = FULLEST[name] ?? [samples.get(name)];
      const results = await Promise.all(calls.map((args) => server.run(name, args)));
      expect(Array.isArray(results[0])).toBe(/^(bare )?array/.test(returns));
      expect(results[0]).not.toEqual([]);
      expect(missingFrom(results, promisedBy(returns).result)).toEqual(ABSENT[name] ?? []);
    });
  });

  const fresh = useResetServer();
  const writes = contract.filter(
    ({ name, mutates }) => mutates && name !== 'confirm_destructive_action',
  );

  it.for(named(writes))('%s', async ([name, { returns, dry_run_returns = '' }]) => {
    const each = writeCases.find(({ tool }) => tool === name)!;
    const server = await fresh({ simulator: { profile: each.profiles?.[0] ?? 10 } });
    const args = await argsOf(server, each);
    const promised = promisedBy(returns);

    const dryRun = await server.run(name, { ...args, dry_run: true });
    const { body: first } = await server.call(name, { ...args, dry_run: false });
    const result = first.token
      ? await server.run('confirm_destructive_action', { token: first.token })
      : first;
    expect([
      ...missingFrom([dryRun], keysIn(dry_run_returns), 'dry run: '),
      ...missingFrom([first], promised.preview, 'preview: '),
      ...missingFrom([result], promised.result),
    ]).toEqual(ABSENT[name] ?? []);
  });
});
