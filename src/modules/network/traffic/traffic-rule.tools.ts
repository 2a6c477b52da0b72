import {
  Arg,
  type Change,
  CommonFields,
  ControllerArgs,
  type Fields,
  ListArgs,
  Tool,
  WriteArgs,
} from '../../../index.js';
import { NetworkApi, NetworkArea } from '../core/index.js';
import { trafficRules } from './traffic.js';

class DetailsArgs extends ControllerArgs {
  @Arg.text('Id or description') rule_id!: string;
}

class CreateArgs extends WriteArgs {
  @Arg.object('With target_devices, and domains, ip_addresses or app_ids') rule!: Fields;
}

class RuleRef extends WriteArgs {
  @Arg.text('Id or description') rule_id!: string;
}

class UpdateArgs extends RuleRef {
  @Arg.object('Fields as listed') updates!: Fields;
}

class ToggleArgs extends RuleRef {
  @Arg.flag() enabled!: boolean;
}

@CommonFields('create_traffic_rule', {
  description: 'string',
  enabled: 'boolean',
  action: 'string',
  matching_target: 'string',
})
@NetworkArea('traffic', trafficRules)
export class TrafficRuleTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'list_traffic_rules',
    effect: 'read',
    description: 'List the rules that block or allow apps, domains or the internet for clients.',
    keywords: 'parental kids schedule controls',
    rows: trafficRules.summary,
  })
  list(args: ListArgs): Promise<Fields[]> {
    return this.network.on(args.controller).list(trafficRules);
  }

  @Tool({
    name: 'get_traffic_rule_details',
    effect: 'read',
    description: 'Show one traffic rule in full.',
    keywords: 'parental schedule',
  })
  details(args: DetailsArgs): Promise<Fields> {
    return this.network.on(args.controller).get(trafficRules, args.rule_id);
  }

  @Tool({
    name: 'create_traffic_rule',
    effect: 'write',
    description:
      "Block or allow apps, domains or the internet for clients, with a rule in the console's own format. create_object_policy is simpler.",
    keywords:
      'parental kids schedule website controls bedtime social media games tiktok youtube country region',
  })
  create(args: CreateArgs): Promise<Change> {
    return this.network.on(args.controller).planCreate(trafficRules, args.rule);
  }

  @Tool({
    name: 'update_traffic_rule',
    effect: 'write',
    description: 'Change a traffic rule, keeping its other fields.',
    keywords: 'parental kids schedule bedtime',
  })
  update(args: UpdateArgs): Promise<Change> {
    return this.network.on(args.controller).planUpdate(trafficRules, args.rule_id, args.updates);
  }

  @Tool({
    name: 'toggle_traffic_rule',
    effect: 'write',
    description: 'Switch a traffic rule on or off.',
    keywords: 'pause enable disable resume parental bedtime',
  })
  toggle({ controller, rule_id, enabled }: ToggleArgs): Promise<Change> {
    const options = { diff: true, tool: 'toggle_traffic_rule' };
    return this.network.on(controller).planUpdate(trafficRules, rule_id, { enabled }, options);
  }

  @Tool({
    name: 'delete_traffic_rule',
    effect: 'destructive',
    confirm: true,
    description: 'Delete a traffic rule.',
    keywords: 'remove parental bedtime',
  })
  delete({ controller, rule_id }: RuleRef): Promise<Change> {
    return this.network.on(controller).planDelete(trafficRules, rule_id);
  }
}
