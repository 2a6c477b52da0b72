import { describe, expect, it } from 'vitest';
import { useResetServer } from '../support/reset-server.js';

const policy = (action: string, source_zone: string, destination_zone: string, more = {}) => [
  'create_firewall_policy',
  { name: 'Test', action, source_zone, destination_zone, position: 'first', ...more },
];
const vlan = (network_id: string, updates: object) => ['update_vlan', { network_id, updates }];
/** The part of the internet that a seeded policy blocks. */
const SCANNERS = '198.51.100.0/25';
const ssh = { protocol: 'tcp', destination_ports: '22' };

/** Each cell of `get_access_matrix` by its two ends, with what it says passes. */
function cellsOf({ rows }: any): Map<string, string> {
  const ends: string[] = rows.flatMap(({ from }: any) => from);
  return new Map(
    rows.flatMap(({ from, otherwise, ...lists }: any) => {
      const stated = new Map(
        Object.entries<string[]>(lists).flatMap(([verdict, entries]) =>
          entries.flatMap((entry) => {
            const [targets, detail = ''] = entry.split(': ');
            return targets!.split(', ').map((to) => [to, `${verdict} ${detail}`.trim()] as const);
          }),
        ),
      );
      return from.flatMap((source: string) =>
        ends
          .filter((to) => to !== source)
          .map((to) => [`${source} > ${to}`, stated.get(to) ?? otherwise]),
      );
    }),
  );
}

/** The pairs of ends that these sentences name. */
function pairsIn(sentences: string[], ends: string[]): string[] {
  const named = (text: string) =>
    ends.filter((end) =>
      new RegExp(`\\b${end}\\b`, 'i').test(
        text.replaceAll('Remote Staff', end === 'Staff' ? '' : '$&'),
      ),
    );
  return sentences.flatMap((sentence) => {
    const [, sources, targets] = /^(.*) can (?:no longer )?reach (.*?) on /.exec(
      sentence.replace(SCANNERS, 'the internet'),
    )!;
    const to = named(targets === 'each other' ? sources! : targets!);
    return named(sources!).flatMap((from) =>
      to.filter((end) => end !== from).map((end) => `${from} > ${end}`),
    );
  });
}

describe("a result's impact.access", () => {
  const fresh = useResetServer();

  it.each([
    policy('allow', 'Hotspot', 'Internal', { ...ssh, destination_network_ids: ['Staff'] }),
    policy('allow', 'External', 'Internal', { ...ssh, destination_network_ids: ['Cameras'] }),
    policy('block', 'Internal', 'Internal', { source_network_ids: ['Cameras'] }),
    policy('block', 'Internal', 'External', ssh),
    vlan('Staff', { internet_access_enabled: false }),
    vlan('Cameras', { network_isolation_enabled: true }),
    vlan('Guest', { purpose: 'corporate' }),
  ])('names the cells of the matrix that differ after change %#, by %s', async (tool, args) => {
    const server = await fresh();
    const before = cellsOf(await server.run('get_access_matrix'));
    const { access } = (await server.run(tool as string, args as object)).impact;
    const after = cellsOf(await server.run('get_access_matrix'));

    const changed = [...after.keys()].filter((pair) => before.get(pair) !== after.get(pair));
    const ends = [...new Set([...after.keys()].flatMap((pair) => pair.split(' > ')))];
    expect(changed).not.toEqual([]);
    expect(new Set(pairsIn([...access.opens, ...access.closes], ends))).toEqual(new Set(changed));
    const had = (cells: typeof before, verdict: string) =>
      changed.filter((pair) => cells.get(pair) === verdict);
    expect(pairsIn(access.opens, ends)).toEqual(
      expect.arrayContaining([...had(before, 'blocked'), ...had(after, 'allowed')]),
    );
    expect(pairsIn(access.closes, ends)).toEqual(
      expect.arrayContaining([...had(before, 'allowed'), ...had(after, 'blocked')]),
    );
  });
});
