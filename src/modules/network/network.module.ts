import { Module } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { provideSettings } from '../../index.js';
import { ClientTools } from './clients/client.tools.js';
import { ContentFilterTools } from './content-filtering/content-filter.tools.js';
import { CommandHandler } from './core/command.handler.js';
import { NetworkApi } from './core/network-api.js';
import { Descriptions } from './core/network-area.js';
import { RecordHandler } from './core/record.handler.js';
import { DeviceTools } from './devices/device.tools.js';
import { DhcpTools } from './dhcp/dhcp.tools.js';
import { DynamicDnsTools } from './dynamic-dns/dynamic-dns.tools.js';
import { FirewallGroupTools } from './firewall-groups/firewall-group.tools.js';
import { FirewallPolicyTools } from './firewall/policy.tools.js';
import { FirewallRuleTools } from './firewall/rule.tools.js';
import { Ipv6Tools } from './ipv6/ipv6.tools.js';
import { HealthTools } from './observability/health.tools.js';
import { PortForwardTools } from './port-forwards/port-forward.tools.js';
import { PortProfileTools } from './port-profiles/port-profile.tools.js';
import { RouteTools } from './routing/route.tools.js';
import { TrafficRouteTools } from './traffic/traffic-route.tools.js';
import { TrafficRuleTools } from './traffic/traffic-rule.tools.js';
import { VlanSettings } from './vlans/vlan-settings.js';
import { VlanTools } from './vlans/vlan.tools.js';
import { WlanTools } from './wlans/wlan.tools.js';

const areas = [
  ClientTools,
  ContentFilterTools,
  DeviceTools,
  DhcpTools,
  DynamicDnsTools,
  FirewallGroupTools,
  FirewallPolicyTools,
  FirewallRuleTools,
  HealthTools,
  Ipv6Tools,
  PortForwardTools,
  PortProfileTools,
  RouteTools,
  TrafficRouteTools,
  TrafficRuleTools,
  VlanTools,
  WlanTools,
];

@Module({
  imports: [DiscoveryModule],
  providers: [
    NetworkApi,
    Descriptions,
    RecordHandler,
    CommandHandler,
    provideSettings(VlanSettings),
    ...areas,
  ],
})
export class NetworkModule {}
