import type { Run, WriteCase } from '../../support/write-case.js';

const port = { device_mac: 'Core Switch', port_idx: 11 };
const macOf = async (run: Run, tool: string, search: string) =>
  (await run(tool, { search }))[0].mac;

export default [
  {
    tool: 'create_vouchers',
    args: { name: 'Case', count: 3, guests: 0, down_kbps: 5000, up_kbps: 900, data_limit_mb: 70 },
  },
  { tool: 'delete_vouchers', args: { voucher_ids: ['reception'], expired: true } },
  { tool: 'authorize_guest', args: { mac: '02-AA-00-00-00-01', minutes: 90, down_kbps: 4000 } },
  {
    tool: 'unauthorize_guest',
    args: async (run) => ({ mac: await macOf(run, 'list_clients', 'visitor-phone') }),
  },
  { tool: 'start_rf_scan', args: { device_mac: 'Lobby AP' } },
  { tool: 'power_cycle_port', args: { ...port, port_idx: 4 } },
  {
    tool: 'update_switch_port',
    title: 'VLAN',
    args: { ...port, name: 'Till', native_network: 'IoT', isolation: true },
  },
  {
    tool: 'update_switch_port',
    title: 'off its profile',
    args: { ...port, port_idx: 5, clear_profile: true, stp: false },
  },
  { tool: 'update_switch_port', title: 'mirror', args: { ...port, mirror_of: 4 } },
  { tool: 'update_switch_port', title: 'aggregate', args: { ...port, aggregate_with: [12] } },
  {
    tool: 'update_switch_port',
    title: 'end an aggregate',
    args: async (run) => {
      await run('update_switch_port', { ...port, aggregate_with: [12] });
      return { ...port, clear: ['aggregate'] };
    },
  },
  {
    tool: 'update_device_settings',
    title: 'switch',
    args: { device_mac: 'Core Switch', stp_priority: 0, stp_version: 'stp', jumbo_frames: true },
  },
  {
    tool: 'update_device_settings',
    title: 'access point',
    args: { device_mac: 'Lobby AP', led: 'off', disabled: true },
  },
  {
    tool: 'set_outlet',
    profiles: [10, 11],
    args: async (run) => {
      await run('adopt_device', { mac: '02:00:00:04:00:01' });
      return { device_mac: '02:00:00:04:00:01', index: 2, on: false };
    },
  },
  {
    tool: 'adopt_device',
    args: async (run) => {
      const mac = await macOf(run, 'list_devices', 'Lobby AP');
      await run('remove_device', { device_mac: mac });
      return { mac };
    },
  },
  { tool: 'provision_device', args: { device_mac: 'Lobby AP' } },
  { tool: 'upgrade_device', args: { device_mac: 'Workshop AP' } },
  { tool: 'upgrade_devices', args: {} },
  { tool: 'remove_device', args: { device_mac: 'Workshop AP' } },
  { tool: 'move_device', sites: 2, args: { device_mac: 'Lobby AP', to_site: 'Harbour branch1' } },
  {
    tool: 'migrate_device',
    args: { device_mac: 'Lobby AP', inform_url: 'http://console.example:8080/inform' },
  },
  { tool: 'create_console_backup', args: {} },
  {
    tool: 'delete_console_backup',
    args: async (run) => ({ filename: (await run('list_console_backups'))[0].filename }),
  },
  { tool: 'forget_client', args: { mac: 'old-laptop' } },
  { tool: 'archive_alarms', args: { all: true } },
  { tool: 'start_packet_capture', args: { network: 'IoT' } },
  {
    tool: 'stop_packet_capture',
    args: (run) => run('start_packet_capture', { network: 'IoT', seconds: 300 }).then(() => ({})),
  },
] satisfies WriteCase[];
