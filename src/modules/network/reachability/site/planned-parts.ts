import { type Fields, recordsIn, type Step, textOf } from '../../../../index.js';
import { entryId, patched } from '../../core/index.js';
import { overrideOf } from '../../model/decode/clients.js';
import { decodePorts } from '../../model/decode/hosts.js';
import { decodeNamedRecords, sectionOf, type SiteRecords } from '../../model/index.js';
import { keysOf } from '../../wifi/wlans/private-keys.js';

// How a plan leaves clients, ports, Wi-Fi keys and settings, which are parts of other lists.

type Edit = (records: SiteRecords, step: Step) => SiteRecords;

/**
 * Takes all of a plan's at once, since it goes through every client. A client's step has its MAC, and
 * a reservation's the id of the client's record.
 */
export function afterClientSteps(records: SiteRecords, steps: readonly Step[]): SiteRecords {
  if (steps.length === 0) return records;
  const known = [...(records.known ?? [])];
  const places = new Map<unknown, number>();
  const index = ({ mac, _id }: Fields, place: number): void => {
    for (const key of [mac, _id]) if (key && !places.has(key)) places.set(key, place);
  };
  for (const [place, client] of known.entries()) index(client, place);
  const moving = new Set<unknown>();
  for (const { id, after } of steps) {
    const patch = after ?? { use_fixedip: false };
    const place = places.get(id) ?? places.get(patch.mac) ?? known.length;
    const held = known[place];
    const client = patched(held ?? { _id: id, mac: id }, patch);
    known[place] = client;
    index(client, place);
    if (client.use_fixedip && client.fixed_ip !== (held?.use_fixedip && held.fixed_ip))
      moving.add(client.mac);
  }
  const connected =
    moving.size === 0
      ? records.connected
      : records.connected?.map((row) => (moving.has(row.mac) ? patched(row, { ip: null }) : row));
  return { ...records, known, connected };
}

const afterPortStep: Edit = (records, { id, after }) => {
  const [mac, index] = id.split('/');
  const devices = edited(records.devices, 'mac', mac, (device) => {
    const overrides = recordsIn(device.port_overrides);
    const own = overrides.find(({ port_idx }) => textOf(port_idx) === index);
    const others = overrides.filter((each) => each !== own);
    return {
      ...device,
      port_overrides: [...others, patched(own ?? { port_idx: index }, after ?? {})],
    };
  });
  return { ...records, devices };
};

const afterKeyStep: Edit = (records, { id, before, after }) => {
  const wlans = edited(records.wlans, '_id', id, (wlan) => {
    const held = keysOf(wlan);
    const gone = before && held.find((key) => key.networkconf_id === before.networkconf_id);
    const keys = [...held.filter((key) => key !== gone), ...(after ? [after] : [])];
    return {
      ...wlan,
      private_preshared_keys: keys,
      private_preshared_keys_enabled: keys.length > 0,
    };
  });
  return { ...records, wlans };
};

/**
 * A key that is given with a stored password moves that key. It counts as added, or a preview would
 * tell whether a guess at a password is right.
 */
export function withKeptKeys(step: Step, { wlans = [] }: SiteRecords): Step {
  const stored = keysOf(wlans.find(({ _id }) => _id === step.id));
  const given = keysOf(step.after ?? {});
  if (given.length === 0 || given.length < stored.length) return step;
  return { ...step, after: { ...step.after, private_preshared_keys: [...stored, ...given] } };
}

const afterSettingStep: Edit = (records, { id: key, after }) => {
  const { settings = [] } = records;
  const others = settings.filter((section) => section.key !== key);
  return {
    ...records,
    settings: [...others, patched({ ...sectionOf(settings, key), key }, after ?? {})],
  };
};

const CLIENT = {
  fields: /^(blocked|use_fixedip|fixed_ip|virtual_network_)/,
};
export const PORT_FIELDS = /^(portconf_id|native_|isolation|port_security_)/;
const PORT = { edit: afterPortStep, fields: PORT_FIELDS };

/** For each type of step, what it does and which of its fields the model reads. */
export const PARTS: ReadonlyMap<string, { edit?: Edit; fields: RegExp }> = new Map([
  ['client', CLIENT],
  ['dhcp_lease', CLIENT],
  ['port_override', PORT],
  ['port_settings', PORT],
  ['wlan_key', { edit: afterKeyStep, fields: /^networkconf_id/ }],
  ['gateway_settings', { edit: afterSettingStep, fields: /^(upnp_|geo_ip_)/ }],
  ['guest_portal', { edit: afterSettingStep, fields: /^(allowed|restricted)_subnet_/ }],
]);

export const isOfClient = ({ type }: Step): boolean => PARTS.get(type) === CLIENT;

/** Connected clients follow their override, WLAN or port into its new network, at an unknown address. */
export function withMovedClients(before: SiteRecords, after: SiteRecords): SiteRecords {
  const lists = ['wlans', 'devices', 'portProfiles', 'known'] as const;
  if (!after.connected || lists.every((name) => before[name] === after[name])) return after;
  const [was, will] = [networkAssigner(before), networkAssigner(after)];
  const connected = after.connected.map((client) => {
    const [from, to] = [was(client), will(client)];
    // One that tags its own traffic, or that RADIUS placed, stays where it is.
    const moves = to && to !== from && (!client.network_id || client.network_id === from);
    return moves ? patched(client, { network_id: to, ip: null }) : client;
  });
  const hasMoved = connected.some((client, place) => client !== after.connected?.[place]);
  return hasMoved ? { ...after, connected } : after;
}

function networkAssigner(records: SiteRecords): (client: Fields) => unknown {
  const { wlans = [], known = [], devices, portProfiles } = records;
  const overrides = new Map(known.filter(overrideOf).map((each) => [each.mac, overrideOf(each)]));
  const ports = new Map(
    decodePorts(decodeNamedRecords(records), devices, portProfiles).map((port) => [port.id, port]),
  );
  return (client) => {
    if (overrides.has(client.mac)) return overrides.get(client.mac);
    if (client.is_wired) return ports.get(entryId(client.sw_mac, client.sw_port))?.network?.id;
    const wlan = wlans.find(({ _id, name }) => _id === client.wlanconf_id || name === client.essid);
    return wlan?.private_preshared_keys_enabled ? client.network_id : wlan?.networkconf_id;
  };
}

function edited(
  list: readonly Fields[] | undefined,
  field: string,
  value: unknown,
  edit: (record: Fields) => Fields,
): Fields[] | undefined {
  return list?.map((record) => (record[field] === value ? edit(record) : record));
}
