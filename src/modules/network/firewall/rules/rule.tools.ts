import { Arg, type Change, type Fields, ListArgs, Tool, WriteArgs } from '../../../../index.js';
import { fieldsOf, NetworkApi, NetworkArea } from '../../core/index.js';
import { planRuleEdit } from '../order/plan-rule.js';
import { PositionArg } from '../order/position.js';
import { orderedLegacyRules, planNewLegacyRule, stateFlags } from './plan-legacy-rule.js';
import { firewallRules, newRule } from './rules.js';

class CreateArgs extends WriteArgs {
  @Arg.text('', { maxLength: 128 }) name!: string;
  @Arg.text('LAN, WAN or GUEST (+ v6) + _IN, _OUT or _LOCAL') ruleset!: string;
  @Arg.choice(['accept', 'drop', 'reject']) action!: string;
  @Arg.integer('Lower runs first') rule_index: number = 20_000;
  @Arg.text() protocol: string = 'all';
  @Arg.text() src_address: string = '';
  @Arg.text() dst_address: string = '';
  @Arg.text() src_networkconf_id: string = '';
  @Arg.text() dst_networkconf_id: string = '';
  @Arg.text() src_networkconf_type: string = 'NETv4';
  @Arg.text() dst_networkconf_type: string = 'NETv4';
  @Arg.text() src_port: string = '';
  @Arg.text('e.g. 53,8000-8010') dst_port: string = '';
  @Arg.list('string') src_firewallgroup_ids: string[] | null = null;
  @Arg.list('string') dst_firewallgroup_ids: string[] | null = null;
  @Arg.list('string') connection_states: string[] | null = null;
  @PositionArg() position: string = '';
  @Arg.flag() logging: boolean = false;
  @Arg.flag() enabled: boolean = true;
}

class RuleRef extends WriteArgs {
  @Arg.text('Id or name') rule_id!: string;
}

class UpdateArgs extends RuleRef {
  @Arg.object('Fields as listed') updates!: Fields;
}

@NetworkArea('firewall', firewallRules)
export class FirewallRuleTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'list_firewall_rules',
    effect: 'read',
    description: 'List legacy firewall rules. On a zone-based site use list_firewall_policies.',
    keywords: 'ruleset block allow',
    rows: firewallRules.summary,
  })
  list(args: ListArgs): Promise<Fields[]> {
    return this.network.on(args.controller).list(firewallRules);
  }

  @Tool({
    name: 'create_firewall_rule',
    effect: 'write',
    description: 'Add a legacy firewall rule. On a zone-based site use create_firewall_policy.',
    keywords: 'block allow traffic ruleset',
  })
  create({ position, connection_states, ...args }: CreateArgs): Promise<Change> {
    const rule = newRule({ ...fieldsOf(args), ...stateFlags(connection_states) });
    return planNewLegacyRule(this.network.on(args.controller), rule, position);
  }

  @Tool({
    name: 'update_firewall_rule',
    effect: 'write',
    description: 'Change, enable or disable a legacy firewall rule.',
    keywords: 'toggle ruleset',
  })
  async update({ controller, rule_id, updates }: UpdateArgs): Promise<Change> {
    const site = this.network.on(controller);
    const rule = await site.getToWrite(firewallRules, rule_id);
    return planRuleEdit(site, orderedLegacyRules, rule, updates);
  }

  @Tool({
    name: 'delete_firewall_rule',
    effect: 'destructive',
    confirm: true,
    description: 'Delete a legacy firewall rule.',
    keywords: 'ruleset',
  })
  delete(args: RuleRef): Promise<Change> {
    return this.network.on(args.controller).planDelete(firewallRules, args.rule_id);
  }
}
