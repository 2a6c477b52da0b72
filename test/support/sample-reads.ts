import type { ListedTool } from '../../src/tools/tool-request.js';

type Read = (tool: string, args?: object) => Promise<any>;
type Sample = (read: Read) => Promise<object>;

/** The argument `name`, taken from the first row of a list. */
const first =
  (list: string, name: string, field?: string, fixed: object = {}): Sample =>
  async (read) => {
    const reply = await read(list);
    const [row] = Array.isArray(reply) ? reply : Object.values(reply).find(Array.isArray)!;
    return { ...fixed, [name]: field ? row[field] : (row._id ?? row.id) };
  };
const given = (args: object) => async () => args;

const accessPoint =
  (name: string): Sample =>
  async (read) => {
    const reply = await read('list_devices', { search: 'uap', limit: 1 });
    return { [name]: (reply.result ?? reply)[0].mac };
  };
const camera = first('list_cameras', 'camera_id');
const cameraEvent = first('list_camera_events', 'event_id');
const door = first('list_doors', 'door_id');

/** Arguments that work on the simulator, for each read that needs some. */
const SAMPLES: Record<string, Sample> = {
  audit_network_drift: given({ spec_yaml: 'networks: [{ name: Staff, vlan: 10 }]' }),
  check_access: given({ from: '192.168.30.0/24', to: '192.168.1.20' }),
  diagnose_client: first('list_clients', 'client', 'mac'),
  get_client_stats: first('list_clients', 'mac', 'mac'),
  get_device_stats: first('list_devices', 'mac', 'mac'),
  get_device_radios: accessPoint('device_mac'),
  get_rf_scan: accessPoint('device_mac'),
  list_network_references: given({ network_id: 'Staff' }),
  get_content_filter_details: first('list_content_filters', 'filter_id'),
  get_dynamic_dns_details: first('list_dynamic_dns', 'ddns_id'),
  get_firewall_group_details: first('list_firewall_groups', 'group_id'),
  get_network_details: first('list_networks', 'network_id'),
  get_route_details: first('list_routes', 'route_id'),
  get_traffic_route_details: first('list_traffic_routes', 'route_id'),
  get_traffic_rule_details: first('list_traffic_rules', 'rule_id'),

  get_camera: camera,
  get_snapshot: camera,
  get_camera_streams: camera,
  list_recordings: camera,
  get_camera_event: cameraEvent,
  get_event_thumbnail: cameraEvent,
  search_detections: given({ labels: ['color:black'] }),
  get_protect_device: async (read) => {
    const [{ kind, id }] = await read('list_protect_devices');
    return { kind, device_id: id };
  },

  get_door: door,
  get_door_picture: async (read) => {
    const entries: { capture_id?: string }[] = await read('list_access_events', {
      fields: ['capture_id'],
    });
    return entries.find(({ capture_id }) => capture_id)!;
  },
  get_door_lock_rule: door,
  get_access_policy: first('list_access_policies', 'policy_id'),
  get_access_schedule: first('list_access_schedules', 'schedule_id'),
  get_holiday_group: first('list_holiday_groups', 'group_id'),
  get_credential: first('list_credentials', 'credential_id'),
  get_visitor: first('list_visitors', 'visitor_id'),
  get_access_user: first('list_access_users', 'user_id'),
  get_access_user_group: first('list_access_user_groups', 'group_id'),
  get_access_device: first('list_access_devices', 'device_id'),
};

/** These wait for an event, or need another firmware than the default one. */
const UNSAMPLED = /^wait_for_|^list_(firewall_rules|matter_nodes|thread_networks)$/;

/** Every read among `tools`, each with the least arguments that it needs. */
export async function sampleReads(
  tools: readonly Pick<ListedTool, 'name' | 'annotations'>[],
  read: Read,
): Promise<[tool: string, args: object][]> {
  const names = tools.filter(({ annotations }) => annotations.readOnlyHint).map(({ name }) => name);
  const samples: [string, object][] = [];
  for (const name of names.filter((each) => !UNSAMPLED.test(each))) {
    samples.push([name, (await SAMPLES[name]?.(read)) ?? {}]);
  }
  return samples;
}
