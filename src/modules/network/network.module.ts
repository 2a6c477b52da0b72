import { Module } from '@nestjs/common';
import { ClientsModule } from './clients/clients.module.js';
import { DevicesModule } from './devices/devices.module.js';
import { DiagnosisModule } from './diagnosis/diagnosis.module.js';
import { FirewallModule } from './firewall/firewall.module.js';
import { guidance } from './guidance.js';
import { HotspotModule } from './hotspot/hotspot.module.js';
import { MonitoringModule } from './monitoring/monitoring.module.js';
import { NetworksModule } from './networks/networks.module.js';
import { ReachabilityModule } from './reachability/reachability.module.js';
import { SystemModule } from './system/system.module.js';
import { ThreatsModule } from './threats/threats.module.js';
import { TrafficModule } from './traffic/traffic.module.js';
import { WanModule } from './wan/wan.module.js';
import { WifiModule } from './wifi/wifi.module.js';
import { WorkflowsModule } from './workflows/workflows.module.js';

/** The catalogue lists tools in this order, and in that of each module's providers. */
@Module({
  imports: [
    DiagnosisModule,
    MonitoringModule,
    ClientsModule,
    DevicesModule,
    NetworksModule,
    WanModule,
    WifiModule,
    HotspotModule,
    FirewallModule,
    ThreatsModule,
    TrafficModule,
    ReachabilityModule,
    SystemModule,
    WorkflowsModule,
  ],
  providers: guidance,
})
export class NetworkModule {}
