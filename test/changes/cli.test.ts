import { expect, it } from 'vitest';
import { Installation, newGroup, simulate } from '../operations/installation.js';
import { newForward } from './forwards.js';

it('withdraws a request, and undoes an edited record or into a lockout only with --yes', async () => {
  const simulator = await simulate();
  const site = new Installation({
    ...simulator.env,
    MCP_UNIFI_APPROVAL_REQUIRED: 'network/delete_port_forward',
  });
  const { call } = await site.serve();

  const forward = (await call('create_port_forward', newForward('Game'))).body;
  const pending = await site.json('changes', 'undo', forward.change_id);
  expect(await site.json('approvals', 'withdraw', pending.change_id)).toMatchObject({
    status: 'rejected',
  });

  const { change_id } = (await call('create_firewall_group', newGroup('Web'))).body;
  const group = () => simulator.state.network.site.find('firewallgroup', 'Web', 'name');
  group()!.group_members = ['445'];
  const { code, stderr } = await site.runHere(['changes', 'undo', change_id]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/members is now \["445"\].*--yes/)]);
  expect(group()).toBeDefined();
  await site.json('changes', 'undo', change_id, '--yes');
  expect(group()).toBeUndefined();

  const uplink = { device_mac: 'Core Switch', port_idx: 24, enable: false };
  const { token } = (await call('set_port_state', uplink)).body;
  const shut = (await call('confirm_destructive_action', { token })).body;
  const opened = await site.json('changes', 'undo', shut.change_id, '--yes');
  const before = simulator.snapshot();
  const again = await site.runHere(['changes', 'undo', opened.change_id]);
  expect([again.code, again.stderr]).toEqual([1, expect.stringMatching(/cuts this server.*--yes/)]);
  expect(simulator.snapshot()).toEqual(before);
});
