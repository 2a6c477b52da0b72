import { Module } from '@nestjs/common';
import { provideSettings } from '../../../index.js';
import { CoreModule } from '../core/index.js';
import { DhcpTools } from './dhcp/dhcp.tools.js';
import { DnsRecordTools } from './dns/dns-record.tools.js';
import { DynamicDnsTools } from './dns/dynamic-dns.tools.js';
import { Ipv6Tools } from './ipv6/ipv6.tools.js';
import { RadiusAccountTools } from './radius/radius-account.tools.js';
import { RadiusProfileTools } from './radius/radius-profile.tools.js';
import { RouteTools } from './routing/route.tools.js';
import { NetworkUseTools } from './vlans/network-use.tools.js';
import { VlanSettings } from './vlans/vlan-settings.js';
import { VlanTools } from './vlans/vlan.tools.js';
import { WidenedPortsCheck } from './vlans/widened-ports.js';
import { TeleportTools } from './vpn/teleport.tools.js';
import { VpnUserTools } from './vpn/vpn-user.tools.js';
import { VpnTools } from './vpn/vpn.tools.js';

@Module({
  imports: [CoreModule],
  providers: [
    provideSettings(VlanSettings),
    VlanTools,
    WidenedPortsCheck,
    NetworkUseTools,
    DhcpTools,
    DnsRecordTools,
    DynamicDnsTools,
    Ipv6Tools,
    RouteTools,
    VpnTools,
    VpnUserTools,
    TeleportTools,
    RadiusProfileTools,
    RadiusAccountTools,
  ],
  exports: [VlanSettings],
})
export class NetworksModule {}
