import { type Change, type Fields, type Step, textOf, ToolError } from '../../../../index.js';
import { quotedName } from '../../../../internal.js';
import { knownClient, macOf } from '../../clients/clients.js';
import { formats, type Site, someOf } from '../../core/index.js';
import { DeadRuleError } from '../../firewall/order/check-effect.js';
import { planNewRule } from '../../firewall/order/plan-rule.js';
import { newPolicy } from '../../firewall/policies/new-policy.js';
import { orderedPolicies } from '../../firewall/policies/plan-policy.js';
import { portForwards } from '../../firewall/port-forwards/port-forwards.js';
import { orderedLegacyRules } from '../../firewall/rules/plan-legacy-rule.js';
import { newRule } from '../../firewall/rules/rules.js';
import { zones } from '../../firewall/zones/zones.js';
import { dhcpLeases } from '../../networks/dhcp/leases.js';
import { labelSteps, reservationSteps } from '../../networks/dhcp/reservation-steps.js';
import { networks } from '../../networks/vlans/networks.js';
import { isIsolationBlock } from './legacy-isolation.js';
import { ALL_OR_NOTHING, firewallOf, type Parts, planned, stored } from './parts.js';
import { internalZone, zoneHolding } from '../../firewall/zones/zone-lookup.js';

const USUAL_INDEX = 20_400;

interface Service {
  readonly name: string;
  readonly mac: string;
  readonly ip: string;
  readonly network_id: string;
  readonly ports: readonly number[] | null;
  readonly wan_expose: boolean;
}

/** A reservation, then a way in from the LAN, then from the internet. */
export async function planService(site: Site, asked: Service): Promise<Change> {
  const name = asked.name.trim();
  const ip = formats.ipv4Address(asked.ip, 'ip');
  const ports = formats.listOf(formats.port)(asked.ports ?? [], 'ports');
  if (name === '') throw new ToolError('invalid', 'name cannot be empty.');
  if (asked.wan_expose && ports.length === 0) {
    throw new ToolError('invalid', 'wan_expose needs the ports to forward.');
  }
  const network = await site.get(networks, asked.network_id);
  const service = { ...asked, name, ip, ports, mac: await macOf(site, asked.mac) };
  const lease = await leaseSteps(site, service, network);
  const allow = ports.length > 0 ? await opening(site, service, network) : { steps: [] };
  const steps = [
    ...lease,
    ...allow.steps,
    ...(asked.wan_expose ? await forwardSteps(site, service) : []),
  ];

  const reach = asked.wan_expose ? 'the LAN and the internet' : 'the LAN';
  const opened = ports.length > 0 ? ` and open TCP ${ports.join(', ')} to ${reach}` : '';
  const summary = `Reserve ${ip} for '${name}'${opened}`;
  const envelope = (parts: Parts): Fields => ({
    lease: { ...parts(dhcpLeases.type)[0], name },
    ...firewallOf(parts),
    port_forwards: parts(portForwards.type),
  });
  return {
    ...allow,
    summary,
    steps,
    dryRun: { would_create: envelope(planned(steps)), note: ALL_OR_NOTHING },
    result: (...outcomes) => ({ summary, ...envelope(stored(outcomes)) }),
  };
}

/** A reservation that the MAC already has is moved, and an undo moves it back. */
async function leaseSteps(
  site: Site,
  { mac, ip, name }: Service,
  network: Fields,
): Promise<Step[]> {
  const lease = { fixed_ip: ip, network_id: network._id };
  const client = await knownClient(site, mac);
  if (!client?.use_fixedip) return reservationSteps(site, { mac, name, ...lease });
  const moved = await site.updateStep(dhcpLeases, client, lease);
  return [moved, ...(await labelSteps(site, client, { name }, moved.tool))];
}

type Opening = Pick<Change, 'steps' | 'warnings' | 'needsConfirmation'>;

/** It goes after the blocks of isolated networks, which stay cut off from the service. */
async function opening(site: Site, service: Service, network: Fields): Promise<Opening> {
  try {
    const { steps, warnings, overtaken } = await planAllow(site, service, network);
    const block = overtaken.find(isIsolationBlock);
    const needsConfirmation =
      block && `The service's ports then get past ${quotedName(block.name)} too.`;
    return { steps, warnings, needsConfirmation };
  } catch (error) {
    const causes = error instanceof DeadRuleError ? error.dead.causes : [];
    if (causes.length === 0 || causes.some(({ action }) => action === 'block')) throw error;
    const names = someOf(causes.map(({ name }) => quotedName(name)));
    return { steps: [], warnings: [`No rule is added: these ports are allowed by ${names}.`] };
  }
}

async function planAllow(
  site: Site,
  service: Service,
  network: Fields,
): ReturnType<typeof planNewRule> {
  const shared = { name: `Allow ${service.name}`, protocol: 'tcp' };
  const ports = service.ports?.join();
  if ((await site.firewallModel()) === 'zones') {
    const all = await site.list(zones);
    const internal = internalZone(all);
    const policy = newPolicy({
      ...shared,
      action: 'allow',
      source_zone: textOf(internal._id),
      destination_zone: textOf((zoneHolding(all, network) ?? internal)._id),
      destination_addresses: [service.ip],
      destination_ports: ports,
    });
    return planNewRule(site, orderedPolicies, policy);
  }
  const rule = newRule({
    ...shared,
    ruleset: 'LAN_IN',
    rule_index: USUAL_INDEX,
    action: 'accept',
    dst_address: service.ip,
    dst_port: ports,
  });
  return planNewRule(site, orderedLegacyRules, rule);
}

function forwardSteps(site: Site, { name, ip, ports }: Service): Promise<Step[]> {
  const shared = { enabled: true, proto: 'tcp', src: 'any', fwd: ip };
  const steps = (ports ?? []).map((port) =>
    site.createStep(portForwards, {
      name: `${name} :${port}`,
      ...shared,
      dst_port: port,
      fwd_port: port,
    }),
  );
  return Promise.all(steps);
}
