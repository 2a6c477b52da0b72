import { omit, pick } from 'es-toolkit/object';
import {
  Arg,
  type Change,
  type Fields,
  ListArgs,
  type Step,
  type StepOutcome,
  textOf,
  Tool,
  ToolError,
  WriteArgs,
} from '../../../../index.js';
import { findClient, findCurrentClient, macOf } from '../../clients/clients.js';
import {
  formats,
  given,
  hasId,
  nameOf,
  NetworkApi,
  NetworkArea,
  type Site,
} from '../../core/index.js';
import { networks } from '../vlans/networks.js';
import { networkHolding } from './lease-address.js';
import { dhcpLeases, reservedClients } from './leases.js';
import { labelSteps, reservationSteps } from './reservation-steps.js';

class CreateArgs extends WriteArgs {
  @Arg.text('MAC or name') mac!: string;
  @Arg.text('Default: its address now') ip: string = '';
  @Arg.text('Default: the one holding ip') network_id: string = '';
  @Arg.text('', { maxLength: 128 }) name: string = '';
  @Arg.text('', { maxLength: 253 }) hostname: string = '';
  @Arg.text('DNS name', { maxLength: 253 }) local_dns_record: string = '';
}

class UpdateArgs extends WriteArgs {
  @Arg.text('MAC or name') mac!: string;
  @Arg.text() fixed_ip!: string;
  @Arg.text('Default: the one holding fixed_ip') network_id: string = '';
  @Arg.text('', { maxLength: 128 }) name: string = '';
  @Arg.text('DNS name', { maxLength: 253 }) local_dns_record: string = '';
}

class LeaseRef extends WriteArgs {
  @Arg.text('Id, MAC or name') lease_id!: string;
}

@NetworkArea('dhcp', dhcpLeases)
export class DhcpTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'list_dhcp_leases',
    effect: 'read',
    description: 'List DHCP reservations (fixed IPs). For dynamic addresses use list_clients.',
    keywords: 'static reserved address assigned',
    rows: [...dhcpLeases.summary, 'local_dns_record'],
  })
  list(args: ListArgs): Promise<Fields[]> {
    return reservedClients(this.network.on(args.controller));
  }

  @Tool({
    name: 'create_static_dhcp_lease',
    effect: 'write',
    description:
      'Reserve a fixed IP, and optionally a DNS name, for a client that has no reservation.',
    keywords: 'pin address permanent same always assign',
  })
  async create(args: CreateArgs): Promise<Change> {
    const { controller, ip, network_id, name, hostname, local_dns_record } = args;
    const site = this.network.on(controller);
    const mac = await macOf(site, args.mac);
    const fixed_ip = formats.ipv4Address(ip.trim() || (await addressInUse(site, mac)), 'ip');
    const network = await networkFor(site, fixed_ip, network_id);
    const lease = given({
      mac,
      fixed_ip,
      network_id: network._id,
      name,
      hostname,
      local_dns_record,
    });
    const steps = await reservationSteps(site, lease);
    const created = { dhcp_lease: sentBy(steps) };
    const summary = `Reserve ${fixed_ip} for ${mac}`;
    return {
      summary,
      steps,
      dryRun: { would_create: created },
      result: (...outcomes) => ({ ...stored(outcomes), controller, created, summary }),
    };
  }

  @Tool({
    name: 'update_static_dhcp_lease',
    effect: 'write',
    description: "Set a known client's fixed IP, and optionally its name and local DNS name.",
    keywords: 'reservation reserve pin move address',
  })
  async update(args: UpdateArgs): Promise<Change> {
    const { controller, name, local_dns_record } = args;
    const site = this.network.on(controller);
    const client = await findCurrentClient(site, args.mac);
    const mac = textOf(client.mac);
    if (!client._id) {
      const advice = 'Reserve its address with create_static_dhcp_lease';
      throw new ToolError('not_found', `The console has never seen ${mac}. ${advice}.`);
    }
    const fixed_ip = formats.ipv4Address(args.fixed_ip, 'fixed_ip');
    const binding = await bindingOf(site, client, fixed_ip, args.network_id);
    const network_id = binding.changed ? binding.network_id : undefined;
    const fields = given({ use_fixedip: true, fixed_ip, network_id, local_dns_record });
    const tool = 'update_static_dhcp_lease';
    const steps = [
      client.use_fixedip
        ? await site.updateStep(dhcpLeases, client, fields)
        : await site.createStep(dhcpLeases, { mac, ...fields }, { tool }),
      ...(await labelSteps(site, client, { name }, tool)),
    ];
    const patch = omit(sentBy(steps), ['mac']);
    const shared = { summary: `Reserve ${fixed_ip} for ${mac}`, network_binding: binding };
    const updated = { mac, user_id: client._id, patch };
    return {
      summary: shared.summary,
      steps,
      dryRun: { would_update: { mac, patch }, network_binding: binding },
      result: (...outcomes) => ({ ...stored(outcomes), controller, updated, ...shared }),
    };
  }

  @Tool({
    name: 'delete_static_dhcp_lease',
    effect: 'destructive',
    confirm: true,
    description: "Clear a DHCP reservation and its DNS name. The client's name and history stay.",
    keywords: 'remove release fixed ip',
  })
  async delete({ controller, lease_id }: LeaseRef): Promise<Change> {
    const site = this.network.on(controller);
    const client = await findClient(site, lease_id);
    if (!client.use_fixedip) {
      throw new ToolError('not_found', `${textOf(client.mac)} has no DHCP reservation.`);
    }
    // The names stay on the console, so an undo must not put older ones back.
    const fields = ['_id', 'mac', 'use_fixedip', 'fixed_ip', 'network_id'];
    const dns = client.local_dns_record_enabled
      ? ['local_dns_record', 'local_dns_record_enabled']
      : [];
    const change = await site.planDelete(dhcpLeases, pick(client, [...fields, ...dns]));
    const summary = `Clear the reservation of ${textOf(client.fixed_ip)} for '${nameOf(dhcpLeases, client)}'`;
    return { ...change, summary, resource: pick(client, dhcpLeases.summary) };
  }
}

/** An offline client's last address may be another's by now. */
async function addressInUse(site: Site, mac: string): Promise<string> {
  const address = textOf((await site.classic('stat/sta')).find((each) => each.mac === mac)?.ip);
  if (address) return address;
  throw new ToolError('invalid', `${mac} is offline or has no address. Give the ip to reserve.`);
}

/** The network that is named, or else the one that holds the address, or else the client's. */
async function networkFor(
  site: Site,
  address: string,
  reference: string,
  client: Fields = {},
): Promise<Fields> {
  const network = reference.trim()
    ? await site.get(networks, reference)
    : ((await networkHolding(site, address)) ??
      (await site.find(networks, textOf(client.network_id))));
  if (network) return network;
  throw new ToolError('invalid', `No network holds ${address}. Give a network_id.`);
}

/** The network for an address, and whether the reservation names another by either of its ids. */
async function bindingOf(
  site: Site,
  client: Fields,
  address: string,
  reference: string,
): Promise<{ network_id: unknown; network_name: unknown; changed: boolean }> {
  const network = await networkFor(site, address, reference, client);
  const kept = client.use_fixedip && hasId(networks, network, client.network_id);
  return { network_id: network._id, network_name: network.name, changed: !kept };
}

function sentBy(steps: readonly Step[]): Fields {
  return steps.reduce((sent, { after }) => ({ ...sent, ...after }), {});
}

function stored(outcomes: StepOutcome[]): Fields {
  const record = outcomes.at(-1)?.record;
  const sent_fields = Object.keys(sentBy(outcomes.map(({ step }) => step))).sort();
  return { ...record, dry_run: false, sent_fields, record };
}
