import type { Fields } from '../../common/json.js';
import { idOf } from './console-tools.js';

/** Where a read gets the arguments that it cannot do without. */
export interface ArgumentSource {
  /** The list whose first fitting row gives the arguments. */
  readonly list: string;
  readonly fits?: (row: Fields) => boolean;
  /** What a fitting row is, for the remark that there is none. */
  readonly wanted?: string;
  readonly args: (row: Fields) => Fields;
}

const byId = (list: string, argument: string): ArgumentSource => ({
  list,
  args: (row) => ({ [argument]: idOf(row) }),
});

const camera = byId('list_cameras', 'camera_id');
const cameraEvent = byId('list_camera_events', 'event_id');
const door = byId('list_doors', 'door_id');
const network = byId('list_networks', 'network_id');
const localNetwork: ArgumentSource = {
  ...network,
  fits: ({ purpose }) => purpose === 'corporate',
  wanted: 'local network',
};
const accessPoint: ArgumentSource = {
  list: 'list_devices',
  fits: ({ type, device_mode_override, state }) =>
    (type === 'uap' || device_mode_override === 'mesh') && state === 1,
  wanted: 'access point that is online',
  args: ({ mac }) => ({ device_mac: mac }),
};

export const ARGUMENT_SOURCES: Readonly<Record<string, ArgumentSource>> = {
  audit_network_drift: {
    ...localNetwork,
    args: ({ name }) => ({ spec_yaml: JSON.stringify({ networks: [{ name }] }) }),
  },
  check_access: {
    ...localNetwork,
    args: ({ name }) => ({ from: name, to: 'internet' }),
  },
  diagnose_client: { list: 'list_clients', args: ({ mac }) => ({ client: mac }) },
  get_client_stats: { list: 'list_clients', args: ({ mac }) => ({ mac }) },
  get_content_filter_details: byId('list_content_filters', 'filter_id'),
  get_device_radios: accessPoint,
  get_device_stats: { list: 'list_devices', args: ({ mac }) => ({ mac }) },
  get_dynamic_dns_details: byId('list_dynamic_dns', 'ddns_id'),
  get_firewall_group_details: byId('list_firewall_groups', 'group_id'),
  get_network_details: network,
  get_rf_scan: accessPoint,
  get_route_details: byId('list_routes', 'route_id'),
  get_traffic_route_details: byId('list_traffic_routes', 'route_id'),
  get_traffic_rule_details: byId('list_traffic_rules', 'rule_id'),
  list_network_references: network,

  get_camera: camera,
  get_camera_event: cameraEvent,
  get_camera_streams: camera,
  get_event_thumbnail: {
    ...cameraEvent,
    fits: (event) => Boolean(event.camera) && Boolean(event.end),
    wanted: 'finished event of a camera',
  },
  get_protect_device: {
    list: 'list_protect_devices',
    args: ({ kind, id }) => ({ kind, device_id: id }),
  },
  get_snapshot: {
    ...camera,
    fits: ({ state }) => state === 'CONNECTED',
    wanted: 'camera that is online',
  },
  list_recordings: camera,
  search_detections: { list: 'list_detection_labels', args: ({ value }) => ({ labels: [value] }) },

  get_access_device: byId('list_access_devices', 'device_id'),
  get_door_picture: {
    list: 'list_access_events',
    fits: ({ capture_id }) => Boolean(capture_id),
    wanted: 'door event with a picture',
    args: ({ capture_id }) => ({ capture_id }),
  },
  get_access_policy: byId('list_access_policies', 'policy_id'),
  get_access_schedule: byId('list_access_schedules', 'schedule_id'),
  get_access_user: byId('list_access_users', 'user_id'),
  get_access_user_group: byId('list_access_user_groups', 'group_id'),
  get_credential: byId('list_credentials', 'credential_id'),
  get_door: door,
  get_door_lock_rule: { ...door, fits: ({ hub_id }) => Boolean(hub_id), wanted: 'door with a hub' },
  get_holiday_group: byId('list_holiday_groups', 'group_id'),
  get_visitor: byId('list_visitors', 'visitor_id'),
};
