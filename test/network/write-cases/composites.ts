import type { WriteCase } from '../../support/write-case.js';

const service = { name: 'Media', network_id: 'Default', ports: [8096, 8920], wan_expose: true };

export default [
  { tool: 'create_iot_network', args: { name: 'Sensors', vlan_id: 50, passphrase: 'case-phrase' } },
  {
    tool: 'create_guest_network',
    args: {
      name: 'Visitors',
      ssid: 'Lobby',
      vlan_id: 60,
      passphrase: 'case-phrase',
      schedule: 'mon-fri|0800-1800',
    },
  },
  {
    tool: 'provision_homelab_service',
    title: 'a new host',
    args: { ...service, mac: '02:00:00:aa:bb:01', ip: '192.168.1.60' },
  },
  {
    tool: 'provision_homelab_service',
    title: 'a host that has a reservation',
    args: async (run) => {
      const [{ mac }] = await run('list_dhcp_leases');
      return { ...service, mac, ip: '192.168.1.61' };
    },
  },
  {
    tool: 'quarantine_client',
    args: async (run) => ({ mac: (await run('list_clients'))[0].mac, reason: 'Scanning' }),
  },
  {
    tool: 'restore_config',
    async args(run) {
      const backup = await run('backup_config');
      await run('create_iot_network', { name: 'Later', vlan_id: 70, passphrase: 'case-phrase' });
      await run('update_vlan', { network_id: 'Staff', updates: { name: 'Crew', vlan: 11 } });
      await run('delete_port_forward', { forward_id: 'NAS HTTPS' });
      await run('delete_wlan', { wlan_id: 'Harbour IoT' });
      return { backup_json: JSON.stringify(backup) };
    },
  },
] satisfies WriteCase[];
