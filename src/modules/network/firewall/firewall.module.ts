import { Module } from '@nestjs/common';
import { CoreModule } from '../core/index.js';
import { AclTools } from './acl/acl.tools.js';
import { FirewallGroupTools } from './groups/firewall-group.tools.js';
import { MatchingListTools } from './groups/matching-list.tools.js';
import { NatTools } from './nat/nat.tools.js';
import { PlacementHandler } from './policies/placement.handler.js';
import { RelativeOrderHandler } from './policies/relative-order.handler.js';
import { PolicyOrderTools } from './policies/policy-order.tools.js';
import { FirewallPolicyTools } from './policies/policy.tools.js';
import { PortForwardTools } from './port-forwards/port-forward.tools.js';
import { FirewallRuleTools } from './rules/rule.tools.js';
import { FirewallZoneTools } from './zones/zone.tools.js';

@Module({
  imports: [CoreModule],
  providers: [
    FirewallPolicyTools,
    PolicyOrderTools,
    FirewallZoneTools,
    FirewallRuleTools,
    MatchingListTools,
    FirewallGroupTools,
    PortForwardTools,
    NatTools,
    AclTools,
    PlacementHandler,
    RelativeOrderHandler,
  ],
})
export class FirewallModule {}
