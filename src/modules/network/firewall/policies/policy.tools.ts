import { Arg, type Change, type Fields, ListArgs, Tool, WriteArgs } from '../../../../index.js';
import { given, NetworkApi, NetworkArea, valuesAt } from '../../core/index.js';
import { officialZones, zones } from '../zones/zones.js';
import { newPolicy, policyAction } from './new-policy.js';
import { policies, privatePolicies } from './policies.js';

class CreateArgs extends WriteArgs {
  @Arg.text('', { maxLength: 128 }) name!: string;
  @Arg.choice(['allow', 'block', 'reject']) action!: string;
  @Arg.text('Name or id') source_zone!: string;
  @Arg.text() destination_zone!: string;
  @Arg.choice(['all', 'tcp', 'udp', 'tcp_udp', 'icmp', 'icmpv6']) protocol: string = 'all';
  @Arg.choice(['IPV4', 'IPV6', 'IPV4_AND_IPV6']) ip_version: string = 'IPV4';
  @Arg.list('string', 'Ids or names') source_network_ids: string[] | null = null;
  @Arg.list('string') destination_network_ids: string[] | null = null;
  @Arg.list('string', 'IPs, CIDRs or ranges, instead of networks') source_addresses:
    string[] | null = null;
  @Arg.list('string') destination_addresses: string[] | null = null;
  @Arg.text('e.g. 53,8000-8010') destination_ports: string = '';
  @Arg.flag() allow_return_traffic: boolean = true;
  @Arg.list('string') connection_states: string[] | null = null;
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
  @Arg.object('Whole top-level Integration API fields') updates: Fields | null = null;
}

@NetworkArea('firewall', policies, privatePolicies, zones, officialZones)
export class FirewallPolicyTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'list_firewall_policies',
    effect: 'read',
    description:
      'List zone-based firewall policies, built-in ones too. The lowest matching index wins.',
    keywords: 'rules block allow',
    rows: privatePolicies.summary,
  })
  list(args: ListArgs): Promise<Fields[]> {
    return this.network.on(args.controller).list(privatePolicies);
  }

  @Tool({
    name: 'list_firewall_zones',
    effect: 'read',
    description: 'List firewall zones and their networks. A site with legacy rules has none.',
    keywords: 'dmz internal external vlan',
    rows: zones.summary,
  })
  listZones(args: ListArgs): Promise<Fields[]> {
    return this.network.on(args.controller).list(zones);
  }

  @Tool({
    name: 'create_firewall_policy',
    effect: 'write',
    description:
      'Allow or block traffic between firewall zones, or their networks, addresses and ports. Without zones use create_firewall_rule.',
    keywords: 'rule isolate vlan port deny reach talk inter-vlan lan ip prevent stop',
  })
  create(args: CreateArgs): Promise<Change> {
    return this.network.on(args.controller).planCreate(policies, newPolicy(args));
  }

  @Tool({
    name: 'update_firewall_policy',
    effect: 'write',
    description: 'Change, enable or disable a user-made zone policy.',
    keywords: 'rule toggle',
  })
  async update(args: UpdateArgs): Promise<Change> {
    const site = this.network.on(args.controller);
    const current = await site.getToWrite(policies, args.policy);
    const keepsAction = valuesAt(current, 'action.type').includes(args.action.toUpperCase());
    const patch = {
      ...given({ name: args.name, enabled: args.enabled, loggingEnabled: args.logging }),
      ...(args.action && { action: keepsAction ? current.action : policyAction(args.action) }),
      description: args.description ?? undefined,
      ...args.updates,
    };
    return site.planUpdate(policies, current, patch, { diff: true });
  }

  @Tool({
    name: 'delete_firewall_policy',
    effect: 'destructive',
    confirm: true,
    description: 'Delete a user-made zone policy.',
    keywords: 'rule remove',
  })
  async delete(args: PolicyRef): Promise<Change> {
    const change = await this.network.on(args.controller).planDelete(policies, args.policy);
    return { ...change, dryRun: { would_delete: change.resource } };
  }
}
