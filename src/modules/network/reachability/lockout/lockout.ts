import { chunk } from 'es-toolkit/array';
import { type Fields, type Impact, type Step, textOf } from '../../../../index.js';
import { quotedName, takeTurns } from '../../../../internal.js';
import { portsOverlap } from '../../addresses/ports.js';
import { FORMER_POLICY_TYPE } from '../../firewall/policies/former-steps.js';
import {
  addressesOf,
  type Endpoint,
  flowsOverlap,
  isOutside,
  locate,
  type Network,
  type Outcome,
  range,
  reach,
  type Rule,
  type SiteModel,
  TCP,
  union,
} from '../../model/index.js';
import { cloudConnections, lookupsAtGateway } from './cloud-connections.js';
import { type Location, placeConsole } from './console-place.js';
import { afterSteps, mayChangeAccess, modelInTurns, modelOf } from '../site/planned-records.js';
import { listToolOfRule } from '../site/site-lists.js';
import { type readSiteRecords } from '../site/site-records.js';
import { describeUnread } from '../site/site-view.js';

/** The console's port on UniFi OS, a standalone controller and UniFi OS Server. */
const CONSOLE_PORTS = [443, 8443, 11_443];
const HTTPS = { protocol: TCP, destinationPort: union(CONSOLE_PORTS.map((port) => range(port))) };

/** Each check decodes the whole site, so a longer plan is checked after every few steps. */
const MAX_CHECKS = 20;

const always = (): boolean => true;
const updates =
  (...fields: string[]) =>
  ({ action, after }: Step): boolean =>
    action === 'update' && fields.some((field) => field in (after ?? {}));

/** For each type of record, which of its steps can change what reaches the console. */
const MAY_MATTER = new Map<string, (step: Step) => boolean>([
  ['firewall_policy', always],
  [FORMER_POLICY_TYPE, always],
  ['firewall_policy_order', always],
  ['firewall_rule', always],
  ['acl_rule', always],
  ['acl_order', always],
  ['nat_rule', always],
  ['traffic_rule', always],
  ['object_policy', always],
  ['client_group', updates('members')],
  ['firewall_group', updates('group_members')],
  ['traffic_matching_list', updates('items')],
  ['wlan', updates('is_guest', 'l2_isolation')],
  [
    'network',
    updates(
      ...['ip_subnet', 'purpose', 'firewall_zone_id'],
      ...['network_isolation_enabled', 'internet_access_enabled'],
    ),
  ],
  ['gateway_settings', mayChangeAccess],
  [
    'port_forward',
    ({ after }) =>
      !!after && (!after.dst_port || portsOverlap(after.dst_port, CONSOLE_PORTS.join())),
  ],
]);

const NOUNS: Readonly<Record<string, string>> = {
  firewall_policy: 'Firewall policy',
  firewall_rule: 'Firewall rule',
  acl_rule: 'ACL rule',
  nat_rule: 'NAT rule',
  port_forward: 'Port forward',
  network: 'Network',
  wlan: 'WLAN',
  traffic_rule: 'Traffic rule',
  object_policy: 'Object policy',
};

/** False if the step cannot change what reaches the console. */
export function mayLockOut(step: Step): boolean {
  return MAY_MATTER.get(step.type)?.(step) ?? false;
}

/**
 * A plan cuts the server off if its connection to the console is allowed before, and not after.
 * Through the cloud, that is the console's own connection to the internet.
 * `steps` are from `asListedSteps`, and `planned` is the site as they leave it.
 */
export async function lockoutOf(
  { records: stored, location: seen, unread }: Awaited<ReturnType<typeof readSiteRecords>>,
  steps: readonly Step[],
  planned: SiteModel,
): Promise<Impact> {
  await takeTurns();
  const present = modelOf(stored);
  const location = placeConsole(seen, stored);
  const before = connectionsIn(present, location);
  const hidden = hiddenConnections(present, location, before);
  const admitted = hidden(present).filter((outcome) => !isBlocked(outcome));
  const edited = new Set(steps.map(({ id }) => id));
  const obstaclesIn = (model: SiteModel): Rule[] => [
    ...obstaclesSince(before, connectionsIn(model, location), edited),
    ...obstaclesSince(admitted, hidden(model), edited),
  ];
  await takeTurns();
  const [lasting] = obstaclesIn(planned);
  if (lasting) return blockedBy(lasting, location);

  // Once the server is cut off, it cannot send the steps that would let it back in.
  let records = stored;
  for (const next of chunk(steps, Math.ceil(steps.length / MAX_CHECKS)).slice(0, -1)) {
    await takeTurns();
    records = afterSteps(records, next);
    const passing = obstaclesIn(await modelInTurns(records)).find((rule) => !rule.doubt);
    if (passing) return blockedBy(passing, location, ' A later step would lift that.');
  }
  if (unread.length === 0) return {};
  const problem = describeUnread(unread);
  return { cutsOffServer: `${problem}, so nothing shows whether this server stays connected.` };
}

const isBlocked = ({ verdict }: Outcome): boolean => verdict === 'blocked';

function connectionsIn(site: SiteModel, location: Location): readonly Outcome[] {
  const { from, to } = endsIn(site, location);
  if (location.viaCloud) {
    const host = { ...to, network: to.network ?? UNLISTED_LAN, isGateway: false };
    return cloudConnections(site, location.place === 'inside' ? host : undefined);
  }
  const direct = reach(site, [from], [to], HTTPS).outcomes.map(unlessRedirected);
  // A console outside the site is usually found by its name.
  return isOutside(to) ? [...direct, ...lookupsAtGateway(site, from)] : direct;
}

/** The host that NAT sends the connection to may or may not be the console. */
function unlessRedirected(outcome: Outcome): Outcome {
  if (!outcome.redirect) return outcome;
  const rule = { ...outcome.redirect.rule, doubt: 'it sends the traffic to another address' };
  return { ...outcome, verdict: 'unknown', decidedBy: rule, doubts: [rule] };
}

/**
 * Behind NAT, a rule may admit the server by an address that it does not know. So on the ports that
 * seem blocked to it, it may be any host of the LAN that gets through.
 */
function hiddenConnections(
  present: SiteModel,
  location: Location,
  seen: readonly Outcome[],
): (site: SiteModel) => readonly Outcome[] {
  const destinationPort = union(seen.filter(isBlocked).map(({ flows }) => flows.destinationPort));
  const isUnlisted = endsIn(present, location).from.network === UNLISTED_LAN;
  if (location.viaCloud || !isUnlisted || destinationPort.length === 0) return () => [];
  return (site) => {
    const hosts = site.networks
      .filter(({ kind, zone }) => kind === 'lan' && (zone?.kind ?? 'internal') === 'internal')
      .map((network) => ({ addresses: network.addresses, network }));
    return reach(site, hosts, [endsIn(site, location).to], { ...HTTPS, destinationPort }).outcomes;
  };
}

function endsIn(site: SiteModel, location: Location): { from: Endpoint; to: Endpoint } {
  const { localAddress, remoteAddress, client, host } = location;
  const hostAt = (address?: string, connected: Fields = {}): Endpoint => ({
    addresses: addressesOf(address),
    ...locate(site, addressesOf(address))[0],
    macs: [textOf(connected.mac).toLowerCase()],
    wlan: site.wlans.find(({ name }) => !connected.is_wired && name === connected.essid),
  });
  const [from, to] = [hostAt(localAddress, client), hostAt(remoteAddress, host)];
  const network =
    site.networks.find(({ id }) => id === client?.network_id) ?? from.network ?? UNLISTED_LAN;
  const isGateway = to.isGateway ?? (!to.network && location.place === 'gateway');
  return { from: { ...from, network, isGateway: false }, to: { ...to, isGateway } };
}

/** Where the server or the console is taken to be if the site does not know its address, as in a container. */
const UNLISTED_LAN: Network = {
  id: 'unlisted',
  name: 'unlisted',
  kind: 'lan',
  addresses: [],
  gatewayAddresses: [],
  isRoutedByGateway: true,
  isIsolated: false,
  hasInternet: true,
};

/**
 * The rules that newly block or may block the connection, the sure ones first. The server is
 * connected now, so a rule that was already in doubt counts only if the plan edits that rule.
 */
function obstaclesSince(
  before: readonly Outcome[],
  after: readonly Outcome[],
  edited: ReadonlySet<string>,
): Rule[] {
  // If nothing passes, the model has misplaced the server, and any other block may be a real one.
  const inUse = before.every(isBlocked) ? before : before.filter((each) => !isBlocked(each));
  const obstacles = after.flatMap((now) =>
    inUse
      .filter((earlier) => flowsOverlap(earlier.flows, now.flows))
      .flatMap((earlier) => {
        const { decidedBy: block, doubts } = now;
        if (block && isBlocked(now)) {
          return isBlocked(earlier) && earlier.decidedBy?.id === block.id ? [] : [block];
        }
        if (isBlocked(earlier)) return [];
        const known = new Set(earlier.doubts.map(({ id }) => id));
        return doubts.filter(({ id }) => edited.has(id) || !known.has(id));
      }),
  );
  return obstacles.toSorted((a, b) => Number(!!a.doubt) - Number(!!b.doubt));
}

function blockedBy(rule: Rule, { viaCloud }: Location, note = ''): Impact {
  const connection = viaCloud
    ? "the console's connection to Ubiquiti's cloud"
    : "this server's connection to the console";
  return { cutsOffServer: describe(rule, connection) + note, cutOffListTool: listToolOfRule(rule) };
}

function describe({ type, name, action, doubt }: Rule, connection: string): string {
  const rule = `${NOUNS[type] ?? "The console's own rule"} ${quotedName(name)}`;
  if (!doubt) return `${rule} would block ${connection}.`;
  return action === 'block'
    ? `${rule} may block ${connection}: ${doubt}.`
    : `${rule} may not let ${connection} past a block: ${doubt}.`;
}
