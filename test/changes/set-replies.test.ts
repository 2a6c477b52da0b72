import { describe, expect, it } from 'vitest';
import { useSite } from '../network/site.js';

const changes = [
  { tool: 'create_iot_network', arguments: { name: 'Lab', vlan_id: 60 } },
  {
    tool: 'create_firewall_policy',
    arguments: {
      name: 'Lab to NAS',
      action: 'allow',
      source_zone: 'Internal',
      destination_zone: 'Internal',
      source_network_ids: ['Lab'],
      destination_addresses: ['192.168.1.20'],
      protocol: 'tcp',
      destination_ports: '445',
    },
  },
];

describe('the replies of a set', () => {
  const site = useSite();

  it('are short, and show the places that policies have once all are made', async () => {
    expect(JSON.stringify(await site.preview('apply_changes', { changes })).length).toBeLessThan(
      7_000,
    );
    const reply = await site.run('apply_changes', { changes });
    expect(JSON.stringify(reply).length).toBeLessThan(3_000);
    const { results } = reply;
    const [block, allow] = [results[0].result.firewall_policy, results[1].result];
    const result = await site.run('list_firewall_policies', { search: 'Lab' });
    for (const { _id, index } of [block, allow])
      expect(result.find((row) => row._id === _id).index).toBe(index);
    expect(allow.index).toBeLessThan(block.index);
  });
});
