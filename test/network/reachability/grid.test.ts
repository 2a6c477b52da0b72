import { describe, expect, it } from 'vitest';
import { useServer } from '../../support/server.js';
import { newForward } from '../../changes/forwards.js';

describe('the access matrix as a grid', () => {
  const server = useServer({ tokens: { blind: 'network|!network/list_networks' } });

  async function cells(as = 'admin') {
    const { ends, cells, grid } = await server.run('get_access_matrix', { grid: true }, { as });
    const pairs = ends.flatMap((from, row) =>
      ends.map((to, column) => ({ from, to, ...cells[grid[row][column]] })),
    );
    return pairs.filter(({ verdict }) => verdict);
  }
  const shown = async ({ change_id }, as = 'admin') =>
    (await server.request(`/changes/${change_id}`, { as })).body.impact.access.cells;

  it('agrees in each cell with check_access', async () => {
    const fromIot = (await cells()).filter(({ from }) => from.name === 'IoT');
    expect(new Set(fromIot.map(({ verdict }) => verdict)).size).toBeGreaterThan(1);
    for (const { from, to, verdict } of fromIot) {
      const answer = await server.run('check_access', { from: from.ref, to: to.ref });
      expect(answer.verdict, to.name).toBe(verdict);
    }
    expect(JSON.stringify(await cells('blind'))).not.toContain('IoT');
  });

  it('shows a person, and no model, exactly the cells that a change alters', async () => {
    const before = await cells();
    const isolate = { network_id: 'Cameras', updates: { network_isolation_enabled: true } };
    const change = await server.run('update_vlan', isolate);
    expect(change.impact.access).not.toHaveProperty('cells');
    const altered = (await cells()).flatMap((cell, place) =>
      JSON.stringify(cell) === JSON.stringify(before[place])
        ? []
        : `${cell.from.name} ${cell.to.name} closes ${before[place].verdict} ${cell.verdict}`,
    );
    const marked = (await shown(change)).flatMap(({ from, to, change, before, after }) =>
      from.flatMap((source) =>
        to.map((target) => `${source} ${target} ${change} ${before} ${after}`),
      ),
    );
    expect(altered).not.toEqual([]);
    expect(new Set(marked)).toEqual(new Set(altered));
  });

  it('puts a forward in the cell of its network, unless that may not be listed', async () => {
    expect(await shown(await server.run('create_port_forward', newForward('One')))).toEqual([
      {
        change: 'opens',
        from: ['internet'],
        to: ['Default'],
        before: 'partial',
        after: 'partial',
        ports: 'TCP 2222',
      },
    ]);
    const blind = await server.run('create_port_forward', newForward('Two'), { as: 'blind' });
    expect(await shown(blind, 'blind')).toBeUndefined();
  });

  it('says that a new network had no cells before', async () => {
    const lab = { name: 'Lab', vlan_id: 77, subnet: '10.77.0.1/24' };
    expect(await shown(await server.run('create_vlan', lab))).toContainEqual(
      expect.objectContaining({ from: ['Lab'], before: 'absent', after: 'allowed' }),
    );
  });

  it('holds only the networks that are named, and refuses what is no network', async () => {
    const { ends } = await server.run('get_access_matrix', {
      grid: true,
      networks: [' network:iot', 'vlan:Staff'],
    });
    expect(ends.map(({ name }) => name)).toEqual(['Staff', 'IoT', 'internet', 'gateway']);
    const { body } = await server.call('get_access_matrix', { networks: ['Printer'] });
    expect(body.error).toMatch(/^No network is called 'Printer'/);
    const denied = await server.call('get_access_matrix', { networks: ['IoT'] }, { as: 'blind' });
    expect(denied.body.error).toMatch(/^No network is called 'IoT'/);
  });

  it('takes a network before a client of its name, and passes over blanks and repeats', async () => {
    await server.run('create_vlan', { name: 'Printer', vlan_id: 78, subnet: '10.78.0.1/24' });
    const networks = ['printer ', '', 'VLAN 78', 'Internet'];
    const { ends } = await server.run('get_access_matrix', { grid: true, networks });
    expect(ends.map(({ name }) => name)).toEqual(['Printer', 'internet', 'gateway']);
  });
});
