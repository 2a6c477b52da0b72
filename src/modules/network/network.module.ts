import { Module } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { provideSettings } from '../../index.js';
import { AclTools } from './acl/acl.tools.js';
import { AlarmTools } from './alarms/alarm.tools.js';
import { BackupTools } from './backup/backup.tools.js';
import { CaptureTools } from './capture/capture.tools.js';
import { ClientTools } from './clients/client.tools.js';
import { CompositeTools } from './composites/composite.tools.js';
import { ConsoleBackupTools } from './console-backups/console-backup.tools.js';
import { ConsoleTools } from './console/console.tools.js';
import { ContentFilterTools } from './content-filtering/content-filter.tools.js';
import { RestrictionTools } from './content-filtering/restriction.tools.js';
import { CommandHandler } from './core/command.handler.js';
import { NetworkApi } from './core/network-api.js';
import { Descriptions } from './core/network-area.js';
import { RecordHandler } from './core/record.handler.js';
import { SiteScope } from './core/site-scope.js';
import { DeviceSettingTools } from './device-care/device-settings.tools.js';
import { LifecycleTools } from './device-care/lifecycle.tools.js';
import { MigrationTools } from './device-care/migration.tools.js';
import { DeviceTools } from './devices/device.tools.js';
import { DhcpTools } from './dhcp/dhcp.tools.js';
import { DnsRecordTools } from './dns/dns-record.tools.js';
import { DriftTools } from './drift/drift.tools.js';
import { DynamicDnsTools } from './dynamic-dns/dynamic-dns.tools.js';
import { FirewallGroupTools } from './firewall-groups/firewall-group.tools.js';
import { MatchingListTools } from './firewall/matching-list.tools.js';
import { PolicyOrderTools } from './firewall/policy-order.tools.js';
import { FirewallPolicyTools } from './firewall/policy.tools.js';
import { FirewallRuleTools } from './firewall/rule.tools.js';
import { FirewallZoneTools } from './firewall/zone.tools.js';
import { FlowTools } from './flows/flow.tools.js';
import { BandwidthGroupTools } from './groups/bandwidth-group.tools.js';
import { ClientGroupTools } from './groups/client-group.tools.js';
import { DeviceTagTools } from './groups/device-tag.tools.js';
import { GuestPortalTools } from './guest-portal/guest-portal.tools.js';
import { HistoryTools } from './history/history.tools.js';
import { HoneypotTools } from './honeypot/honeypot.tools.js';
import { HotspotPackageTools } from './hotspot-packages/hotspot-package.tools.js';
import { GuestTools } from './hotspot/guest.tools.js';
import { VoucherTools } from './hotspot/voucher.tools.js';
import { Ipv6Tools } from './ipv6/ipv6.tools.js';
import { KnownClientTools } from './known-clients/known-client.tools.js';
import { LiveEventTools } from './live-events/live-event.tools.js';
import { NetworkFeed } from './live-events/network-feed.js';
import { MatterTools } from './matter/matter.tools.js';
import { NatTools } from './nat/nat.tools.js';
import { ObjectPolicyTools } from './object-policies/object-policy.tools.js';
import { DiagnosisTools } from './observability/diagnosis.tools.js';
import { HealthTools } from './observability/health.tools.js';
import { LogTools } from './observability/log.tools.js';
import { PortForwardTools } from './port-forwards/port-forward.tools.js';
import { PortProfileTools } from './port-profiles/port-profile.tools.js';
import { QosTools } from './qos/qos.tools.js';
import { RadioTools } from './radios/radio.tools.js';
import { RadiusAccountTools } from './radius/radius-account.tools.js';
import { RadiusProfileTools } from './radius/radius-profile.tools.js';
import { RfTools } from './rf/rf.tools.js';
import { ActiveRouteTools } from './routing/active-route.tools.js';
import { RouteTools } from './routing/route.tools.js';
import { SiteSettingTools } from './settings/site-setting.tools.js';
import { SiteTools } from './sites/site.tools.js';
import { StatsTools } from './stats/stats.tools.js';
import { SwitchTools } from './switching/switch.tools.js';
import { TeleportTools } from './teleport/teleport.tools.js';
import { ThreatTools } from './threat-management/threat.tools.js';
import { TopologyTools } from './topology/topology.tools.js';
import { TrafficRouteTools } from './traffic/traffic-route.tools.js';
import { TrafficRuleTools } from './traffic/traffic-rule.tools.js';
import { NetworkUseTools } from './vlans/network-use.tools.js';
import { VlanSettings } from './vlans/vlan-settings.js';
import { VlanTools } from './vlans/vlan.tools.js';
import { VpnTools } from './vpn/vpn.tools.js';
import { WanTools } from './wan/wan.tools.js';
import { ApGroupTools } from './wlans/ap-group.tools.js';
import { WlanTools } from './wlans/wlan.tools.js';

const areas = [
  AclTools,
  ActiveRouteTools,
  AlarmTools,
  ApGroupTools,
  BackupTools,
  BandwidthGroupTools,
  CaptureTools,
  ClientGroupTools,
  ClientTools,
  CompositeTools,
  ConsoleBackupTools,
  ConsoleTools,
  ContentFilterTools,
  DeviceSettingTools,
  DeviceTagTools,
  DeviceTools,
  DhcpTools,
  DiagnosisTools,
  DnsRecordTools,
  DriftTools,
  DynamicDnsTools,
  FirewallGroupTools,
  FirewallPolicyTools,
  FirewallRuleTools,
  FirewallZoneTools,
  FlowTools,
  GuestPortalTools,
  GuestTools,
  HealthTools,
  HistoryTools,
  HoneypotTools,
  HotspotPackageTools,
  Ipv6Tools,
  KnownClientTools,
  LifecycleTools,
  LiveEventTools,
  LogTools,
  MatchingListTools,
  MatterTools,
  MigrationTools,
  NatTools,
  NetworkUseTools,
  ObjectPolicyTools,
  PolicyOrderTools,
  PortForwardTools,
  PortProfileTools,
  QosTools,
  RadioTools,
  RadiusAccountTools,
  RadiusProfileTools,
  RestrictionTools,
  RfTools,
  RouteTools,
  SiteSettingTools,
  SiteTools,
  StatsTools,
  SwitchTools,
  TeleportTools,
  ThreatTools,
  TopologyTools,
  TrafficRouteTools,
  TrafficRuleTools,
  VlanTools,
  VoucherTools,
  VpnTools,
  WanTools,
  WlanTools,
];

@Module({
  imports: [DiscoveryModule],
  providers: [
    NetworkApi,
    Descriptions,
    RecordHandler,
    CommandHandler,
    NetworkFeed,
    SiteScope,
    provideSettings(VlanSettings),
    ...areas,
  ],
})
export class NetworkModule {}
