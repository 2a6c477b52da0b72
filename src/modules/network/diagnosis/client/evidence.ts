import { compact } from 'es-toolkit/array';
import { once } from 'es-toolkit/function';
import { mapValues } from 'es-toolkit/object';
import { type Fields, parseMac, textOf, type ToolCall, ToolError } from '../../../../index.js';
import { clients, knownClient } from '../../clients/clients.js';
import { describeSuccessorsAmong } from '../../clients/successors.js';
import { ifOffered, listToolOf, type Resource, type Site } from '../../core/index.js';
import { portProfiles } from '../../devices/ports/port-profiles.js';
import { guestPasses } from '../../hotspot/guest-passes.js';
import { EVENTS, readEvents } from '../../monitoring/logs/events.js';
import { lastHours } from '../../monitoring/window.js';
import { networks } from '../../networks/vlans/networks.js';
import { readSiteView, type SiteView } from '../../reachability/site/site-view.js';
import { clientGroups } from '../../traffic/client-groups/client-groups.js';
import { objectPolicies } from '../../traffic/object-policies/object-policies.js';
import { qosRules } from '../../traffic/qos/qos-rules.js';
import { trafficRules } from '../../traffic/traffic.js';
import { bandwidthGroups } from '../../wifi/bandwidth/bandwidth-groups.js';
import { wlans } from '../../wifi/wlans/wlans.js';
import { readOutages } from '../rules/outages.js';
import { optional, readAs, type Reading } from '../reading.js';
import type { SiteClock } from '../site-clock.js';
import { CLIENT_THRESHOLDS, THRESHOLDS } from '../rules/thresholds.js';
import { findAmong } from './find-client.js';

const LISTS = {
  networks,
  wlans,
  port_profiles: portProfiles,
  bandwidth_groups: bandwidthGroups,
  qos_rules: qosRules,
  traffic_rules: trafficRules,
  object_policies: objectPolicies,
  client_groups: clientGroups,
} satisfies Record<string, Resource>;

export type ClientSource =
  | keyof typeof LISTS
  | 'connected_clients'
  | 'known_clients'
  | 'devices'
  | 'radios'
  | 'ports'
  | 'health'
  | 'outages'
  | 'firewall'
  | 'log'
  | 'guest_passes';

export interface ClientEvidence {
  /** Undefined if the caller may list no clients at all. */
  readonly client?: Fields;
  /** Undefined if the connected clients were not read. */
  readonly isOnline?: boolean;
  readonly readings: Readonly<Partial<Record<ClientSource, Reading>>>;
  readonly view?: SiteView;
  /** Says so if the device may be back under a new private MAC. */
  readonly successors?: string;
  readonly clock: SiteClock;
  readonly now: Date;
}

/** All at once, but for the client's log and guest pass, which wait for its MAC. */
export async function gatherClientEvidence(
  site: Site,
  reference: string,
  call: ToolCall,
  clock: Promise<SiteClock>,
): Promise<ClientEvidence> {
  const allDevices = once(() => site.classic('stat/device'));
  // A console gets eight requests at a time, so those that others wait for are sent first.
  const [own, { view, reading }, readings, format] = await Promise.all([
    readOwn(site, reference, call),
    readView(site, call),
    allOf({
      ...mapValues(LISTS, (resource: Resource) =>
        readAs(
          call,
          [listToolOf(resource)],
          async () => (await ifOffered(site.list(resource))) ?? [],
        ),
      ),
      devices: readAs(call, ['list_devices'], allDevices),
      radios: readAs(call, ['list_devices', 'get_device_radios'], allDevices),
      ports: readAs(call, ['list_devices', 'list_switch_ports'], allDevices),
      health: readAs(call, ['get_site_health'], () => site.classic('stat/health')),
      outages: readOutages(site, call, clock),
    }),
    clock,
  ]);
  return {
    ...own,
    readings: { ...own.readings, ...readings, firewall: reading },
    view,
    clock: format,
    now: call.now,
  };
}

async function readOwn(
  site: Site,
  reference: string,
  call: ToolCall,
): Promise<Pick<ClientEvidence, 'client' | 'isOnline' | 'successors' | 'readings'>> {
  const typedMac = parseMac(reference);
  // The list of known clients is cut short on a large site, and one record is not.
  const stored = async (): Promise<Fields[]> => {
    const listed = await clients.at.list(site);
    const isMissing = typedMac && !listed.some(({ mac }) => mac === typedMac);
    return isMissing ? compact([await knownClient(site, typedMac)]) : listed;
  };
  // Without these two lists there is nothing to diagnose, so their failure is the call's.
  const [connected, known] = await Promise.all([
    call.mayRead('list_clients') ? site.classic('stat/sta') : undefined,
    call.mayRead('list_known_clients') ? stored() : undefined,
  ]);
  const lists = await allOf({
    connected_clients: readAs(call, ['list_clients'], async () => connected ?? []),
    known_clients: readAs(call, ['list_known_clients'], async () => known ?? []),
  });
  if (!connected && !known) return { readings: lists };

  const client = findAmong(known ?? [], connected ?? [], reference);
  const isOnline = connected?.some(({ mac }) => mac === client.mac);
  const log = async (): Promise<Reading> => {
    const window = lastHours(THRESHOLDS.window_hours, call.now);
    const routes = { ...EVENTS, filter: { clientDeviceMacs: [textOf(client.mac)] } };
    const { rows, complete } = await readEvents(site, routes, window, CLIENT_THRESHOLDS.log_rows);
    return { status: 'ok', rows, capped: !complete };
  };
  const passes = (): Promise<Fields[]> => site.list(guestPasses);
  const readings = await allOf({
    log: readAs(call, ['list_events'], optional(log)),
    ...(client.is_guest === true && {
      guest_passes: readAs(call, ['list_guests'], optional(passes)),
    }),
  });
  const successors = connected && known && describeSuccessorsAmong(client, connected, known);
  return { client, isOnline, successors, readings: { ...lists, ...readings } };
}

async function readView(
  site: Site,
  call: ToolCall,
): Promise<{ view?: SiteView; reading: Reading }> {
  let view: SiteView | undefined;
  // The model places a client by its connection, so its answers would show that.
  const reading = await readAs(call, ['check_access', 'list_clients'], async () => {
    view = await readSiteView(site, call);
    return [];
  }).catch((error: unknown): Reading => {
    if (error instanceof ToolError) return { status: 'failed', error: error.message };
    throw error;
  });
  return { view, reading };
}

type Pending = Partial<Record<ClientSource, Promise<Reading>>>;

async function allOf(pending: Pending): Promise<ClientEvidence['readings']> {
  const entries = Object.entries(pending).map(
    async ([source, read]) => [source, await read] as const,
  );
  return Object.fromEntries(await Promise.all(entries));
}
