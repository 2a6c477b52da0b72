import { beforeAll, describe, expect, it } from 'vitest';
import { callAsPerson } from '../support/for-person.js';
import { useServer } from '../support/server.js';
import { disown, historyOf } from './history-helpers.js';

describe('changes made elsewhere', () => {
  const server = useServer({ tokens: { blind: 'network|!network/list_networks' } });
  const read = async (as = 'admin') =>
    (await callAsPerson(server, 'list_config_history', {}, as)).history;
  const sentences = async (as?: string) => (await read(as)).map(({ sentence }) => sentence);

  beforeAll(async () => {
    const policy = { action: 'block', source_zone: 'Internal', destination_zone: 'Internal' };
    await server.run('create_firewall_policy', { ...policy, name: 'Last', enabled: false });
    await historyOf(server);
    const updates = { x_passphrase: 'ZQ correct horse', networkconf_id: 'IoT' };
    await server.run('update_wlan', { wlan_id: 'Harbour', updates });
    await server.run('set_port_state', { device_mac: 'Core Switch', port_idx: 3, enable: false });
    await server.run('delete_port_forward', { forward_id: 'NAS HTTPS' });
    await server.run('reorder_firewall_policies', { order: ['Last', 'Block IoT to Staff'] });
    await disown(server);
  });

  it('read as the steps of a plan do, without their secrets', async () => {
    expect((await sentences()).toSorted()).toEqual([
      'Delete the port forward “NAS HTTPS” from outside port 8443 to 192.168.1.20 port 443',
      'Move the Wi-Fi network “Harbour” from “Staff” to “IoT”, and change its passphrase',
      'Put the firewall policies in the order “Last” and “Block IoT to Staff”',
      'Turn off port 3 of “Core Switch”',
    ]);
    expect(JSON.stringify(await read())).not.toContain('ZQ');
  });

  it('name no record that the reader may not list', async () => {
    expect((await sentences('blind')).join()).toContain(
      '“Harbour” from (name not shown) to (name not shown)',
    );
  });

  it('cost a model no words', async () => {
    expect((await historyOf(server))[0]).not.toHaveProperty('sentence');
  });
});
