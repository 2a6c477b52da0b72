import { range } from 'es-toolkit/math';
import { beforeAll, describe, expect, it } from 'vitest';
import { useSite } from './site.js';

const idOf = (n: number) => String(n).padStart(24, 'a');

describe('a change to one of very many policies', () => {
  const site = useSite();
  const policyReads = () =>
    site.server.simulator.requests
      .filter(({ write, path }) => !write && path.includes('/firewall-policies'))
      .map(({ path }) => path.split('/').at(-1));
  const rename = async (name: string) => {
    const earlier = policyReads().length;
    const args = { policy_id: idOf(7), updates: { name } };
    const result = await site.run('update_firewall_policy', args);
    expect(result.verification.persisted_fields).toEqual(['name']);
    return policyReads().slice(earlier);
  };

  beforeAll(() => {
    const rows = site.state().rows('firewall-policies');
    const copy = (n) => ({ ...rows[0], _id: idOf(n), name: `P${n}`, enabled: false });
    rows.push(...range(500).map(copy));
  });

  it('reads that policy back by its own route', async () => {
    expect((await rename('One')).at(-1)).toBe(idOf(7));
  });

  it('reads the list if the console lacks that route', async () => {
    site.server.simulator.faults.add({ method: 'GET', path: idOf(7), status: 405 });
    expect((await rename('Two')).slice(-2)).toEqual([idOf(7), 'firewall-policies']);
  });

  it('tries a route that fails only once in a change', async () => {
    const ids = [1, 2, 3].map(idOf);
    for (const path of ids) site.server.simulator.faults.add({ method: 'GET', path, status: 405 });
    const changes = ids.map((policy_id, n) => ({
      tool: 'update_firewall_policy',
      arguments: { policy_id, updates: { name: `Set ${n}` } },
    }));
    await site.run('apply_changes', { changes });
    expect(ids.map((id) => site.row('firewall-policies', id, '_id').name)).toEqual([
      'Set 0',
      'Set 1',
      'Set 2',
    ]);
    expect(policyReads().filter((last) => ids.includes(last!))).toEqual([ids[0]]);
  });
});
