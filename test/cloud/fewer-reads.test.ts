import { describe, expect, it } from 'vitest';
import { relayed, useCloudServer } from '../support/cloud.js';

describe('a plan through the cloud', () => {
  const server = useCloudServer();
  const site = () => server.simulator.state.network.site;
  const preview = async (tool: string, args: object) => {
    const earlier = relayed(server).length;
    const { impact } = await server.run(tool, { ...args, dry_run: true });
    const paths = relayed(server)
      .slice(earlier)
      .map(({ path }) => path.split('/').at(-1));
    return { access: impact.access, paths };
  };
  const block = {
    name: 'Wall',
    action: 'block',
    source_zone: 'Internal',
    destination_zone: 'External',
    protocol: 'tcp',
    destination_ports: '25',
  };
  const [GROUPS, PROFILES] = ['network-members-groups', 'portconf'];

  it('reads client groups and port profiles only where something names one', async () => {
    site().rows('object-oriented-network-config')[0]!.target_type = 'GROUPS';
    const named = await preview('create_firewall_policy', block);
    expect(named.paths).toEqual(expect.arrayContaining([GROUPS, PROFILES]));

    site().rows('object-oriented-network-config').length = 0;
    for (const device of site().rows('device')) device.port_overrides = [];
    const plain = await preview('create_firewall_policy', block);
    expect(named.paths.filter((path) => !plain.paths.includes(path)).sort()).toEqual([
      GROUPS,
      PROFILES,
    ]);
    expect(plain.access).toEqual(named.access);
  });

  it('reads the client groups for the first object policy that targets one', async () => {
    const policy = { name: 'Off', targets: ['Shared Equipment'], block_internet: true };
    const { access } = await preview('create_object_policy', policy);
    expect(access.closes).toContainEqual(
      expect.stringContaining('can no longer reach the internet'),
    );
  });
});
