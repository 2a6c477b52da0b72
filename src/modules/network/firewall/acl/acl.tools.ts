import { Arg, type Change, type Fields, ListArgs, Tool, WriteArgs } from '../../../../index.js';
import {
  leadersOf,
  NetworkApi,
  NetworkArea,
  orderSummary,
  patched,
  RecordRef,
  RecordUpdate,
} from '../../core/index.js';
import { checkEffect } from '../order/check-effect.js';
import { planNewRule, planRuleEdit } from '../order/plan-rule.js';
import { PositionArg } from '../order/position.js';
import { refuseOpenIpv6 } from './acl-ipv6.js';
import { aclOrder, planOrder } from './acl-order.js';
import { ACL_PROTOCOLS, aclRules } from './acl-rules.js';
import { newSide } from './acl-side.js';
import { orderedAclRules } from './ordered-acl-rules.js';

class CreateArgs extends WriteArgs {
  @Arg.text('', { maxLength: 128 }) name!: string;
  @Arg.choice(['ALLOW', 'BLOCK']) action!: string;
  @Arg.list('string', 'Networks, IPs and CIDRs, or MACs; omit for any') source: string[] | null =
    null;
  @Arg.list('string', 'As source') destination: string[] | null = null;
  @Arg.text('Makes it a MAC rule inside this network') network: string = '';
  @Arg.choice(ACL_PROTOCOLS) protocol: string = 'ALL';
  @Arg.list('integer') destination_ports: number[] | null = null;
  @Arg.choice(['', 'IPV4'], 'Accepts that IPv6 is not blocked') ip_version: string = '';
  @PositionArg() position: string = '';
  @Arg.flag() enabled: boolean = true;
}

class UpdateArgs extends RecordUpdate {
  @Arg.choice(['', 'IPV4'], 'Accepts that IPv6 is not blocked') ip_version: string = '';
}

class OrderArgs extends WriteArgs {
  @Arg.list('string', 'Ids or names', { maxItems: 500 }) order!: string[];
}

@NetworkArea('acl', aclRules, aclOrder)
export class AclTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'list_acl_rules',
    effect: 'read',
    description: 'List the access control rules of switches. The lowest matching acl_index wins.',
    keywords: 'mac layer 2 isolation',
    rows: aclRules.summary,
  })
  list(args: ListArgs): Promise<Fields[]> {
    return this.network.on(args.controller).list(aclRules);
  }

  @Tool({
    name: 'create_acl_rule',
    effect: 'write',
    description:
      'Allow or block traffic on the switches, even between hosts of the same network. Between networks use create_firewall_policy.',
    keywords: 'access control mac layer 2 isolate peer lateral talk',
  })
  async create(args: CreateArgs): Promise<Change> {
    const { name, action, enabled, network, destination_ports: ports } = args;
    const isMacRule = network !== '';
    const site = this.network.on(args.controller);
    const rule = {
      name,
      action,
      enabled,
      ...(isMacRule ? { type: 'MAC', mac_acl_network_id: network } : { type: 'IPV4' }),
      ip_acl_protocol: args.protocol,
      specific_enforcers: [],
      traffic_source: newSide(args.source, 'source', isMacRule),
      traffic_destination: {
        ...newSide(args.destination, 'destination', isMacRule),
        ...(ports && { ports }),
      },
    };
    const { after } = await site.createStep(aclRules, rule);
    if (!args.ip_version) await refuseOpenIpv6(site, after ?? {});
    return planNewRule(site, orderedAclRules, rule, { position: args.position });
  }

  @Tool({
    name: 'update_acl_rule',
    effect: 'write',
    description: 'Change, enable or disable a switch ACL rule.',
    keywords: 'access control toggle',
  })
  async update({ controller, id, updates, ip_version }: UpdateArgs): Promise<Change> {
    const site = this.network.on(controller);
    const rule = await site.getToWrite(aclRules, id);
    const step = await site.updateStep(aclRules, rule, updates);
    if (!ip_version) await refuseOpenIpv6(site, patched(rule, step.after ?? {}), rule);
    return planRuleEdit(site, orderedAclRules, rule, updates);
  }

  @Tool({
    name: 'reorder_acl_rules',
    effect: 'write',
    description: 'Put these ACL rules first, in this order. The others keep theirs.',
    keywords: 'move priority',
  })
  async reorder({ controller, order }: OrderArgs): Promise<Change> {
    const site = this.network.on(controller);
    const leaders = await leadersOf(site, aclRules, order);
    const change = await planOrder(site, leaders);
    const findings = await checkEffect(site, orderedAclRules, change.steps, leaders);
    return { ...change, ...findings, summary: orderSummary(aclRules, leaders) };
  }

  @Tool({
    name: 'delete_acl_rule',
    effect: 'destructive',
    confirm: true,
    description: 'Delete a switch ACL rule.',
    keywords: 'access control',
  })
  delete({ controller, id }: RecordRef): Promise<Change> {
    return this.network.on(controller).planDelete(aclRules, id);
  }
}
