import { Arg, type Change, type Fields, ListArgs, Tool, WriteArgs } from '../../../../index.js';
import { given, NetworkApi, NetworkArea } from '../../core/index.js';
import { PositionArg } from '../order/position.js';
import { readZones, zones } from '../zones/zones.js';
import { formerSteps } from './former-steps.js';
import { inV2Form } from './integration-form.js';
import { newPolicy } from './new-policy.js';
import { planNewPolicy, planPolicyUpdate } from './plan-policy.js';
import { policies, policyToWrite, readPolicies } from './policies.js';

/** Values that narrow nothing, and would fill most of each row. */
const NO_FILTER = {
  match_opposite_protocol: false,
  match_opposite_ips: false,
  match_opposite_networks: false,
  match_opposite_ports: false,
  match_mac: false,
  match_ip_sec: false,
  icmp_typename: 'ANY',
  icmp_v6_typename: 'ANY',
  port_matching_type: 'ANY',
  connection_states: [],
  schedule: { mode: 'ALWAYS' },
};

class CreateArgs extends WriteArgs {
  @Arg.text('', { maxLength: 128 }) name!: string;
  @Arg.choice(['allow', 'block', 'reject']) action!: string;
  @Arg.text('Name or id') source_zone!: string;
  @Arg.text() destination_zone!: string;
  @Arg.choice(['all', 'tcp', 'udp', 'tcp_udp', 'icmp', 'icmpv6']) protocol: string = 'all';
  @Arg.choice(['IPV4', 'IPV6', 'IPV4_AND_IPV6'], 'Default: IPV4 to allow, both to block')
  ip_version: string | null = null;
  @Arg.list('string', 'Ids or names') source_network_ids: string[] | null = null;
  @Arg.list('string') destination_network_ids: string[] | null = null;
  @Arg.list('string', 'IPs, CIDRs or ranges, instead of networks') source_addresses:
    string[] | null = null;
  @Arg.list('string') destination_addresses: string[] | null = null;
  @Arg.text('e.g. 53,8000-8010') destination_ports: string = '';
  @Arg.flag('Default: on where possible') allow_return_traffic: boolean | null = null;
  @Arg.list('string') connection_states: string[] | null = null;
  @PositionArg() position: string = '';
  @Arg.flag() logging: boolean = false;
  @Arg.flag() enabled: boolean = true;
  @Arg.text('', { maxLength: 256 }) description: string = '';
}

class PolicyRef extends WriteArgs {
  @Arg.text('Id or name') policy!: string;
}

class UpdateArgs extends PolicyRef {
  @Arg.text('', { maxLength: 128 }) name: string = '';
  @Arg.choice(['', 'allow', 'block', 'reject']) action: string = '';
  @Arg.flag() enabled: boolean | null = null;
  @Arg.flag() logging: boolean | null = null;
  @Arg.text('', { maxLength: 256 }) description: string | null = null;
  @Arg.object('Fields as listed') updates: Fields | null = null;
  @Arg.clear(['description']) clear?: string[];
}

@NetworkArea('firewall', policies, zones, ...formerSteps)
export class FirewallPolicyTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'list_firewall_policies',
    effect: 'read',
    description:
      'List zone-based firewall policies, built-in ones too. The lowest matching index wins.',
    keywords: 'rules block allow',
    rows: policies.summary,
    rowDefaults: NO_FILTER,
  })
  list(args: ListArgs): ReturnType<typeof readPolicies> {
    return readPolicies(this.network.on(args.controller));
  }

  @Tool({
    name: 'list_firewall_zones',
    effect: 'read',
    description: 'List firewall zones and their networks. A site with legacy rules has none.',
    keywords: 'dmz internal external vlan',
    rows: zones.summary,
  })
  listZones(args: ListArgs): Promise<Fields[]> {
    return readZones(this.network.on(args.controller));
  }

  @Tool({
    name: 'create_firewall_policy',
    effect: 'write',
    description:
      'Allow or block traffic between firewall zones, or their networks, addresses and ports. Without zones use create_firewall_rule.',
    keywords: 'rule isolate vlan port deny reach talk inter-vlan lan ip prevent stop',
  })
  async create(args: CreateArgs): Promise<Change> {
    const site = this.network.on(args.controller);
    return withId(await planNewPolicy(site, newPolicy(args), args.position));
  }

  @Tool({
    name: 'update_firewall_policy',
    effect: 'write',
    description: 'Change, enable or disable a user-made zone policy.',
    keywords: 'rule toggle',
  })
  async update(args: UpdateArgs): Promise<Change> {
    const site = this.network.on(args.controller);
    const { name, action, enabled, logging, description } = args;
    const patch = {
      ...given({ name, action, enabled, logging, description }),
      ...(args.clear?.includes('description') && { description: '' }),
      ...inV2Form(args.updates ?? {}),
    };
    const current = await policyToWrite(site, args.policy);
    return withId(await planPolicyUpdate(site, current, patch));
  }

  @Tool({
    name: 'delete_firewall_policy',
    effect: 'destructive',
    confirm: true,
    description: 'Delete a user-made zone policy.',
    keywords: 'rule remove',
  })
  async delete(args: PolicyRef): Promise<Change> {
    const site = this.network.on(args.controller);
    const change = await site.planDelete(policies, await policyToWrite(site, args.policy));
    return { ...change, dryRun: { would_delete: change.resource } };
  }
}

/** The Python server's results call the policy's id `id`. */
function withId(change: Change): Change {
  return {
    ...change,
    result: (...outcomes) => ({ id: outcomes[0]?.step.id, ...change.result(...outcomes) }),
  };
}
