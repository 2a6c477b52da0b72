import { Module } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { provideSettings } from '../../index.js';
import { ClientTools } from './clients/client.tools.js';
import { CommandHandler } from './core/command.handler.js';
import { NetworkApi } from './core/network-api.js';
import { Descriptions } from './core/network-area.js';
import { RecordHandler } from './core/record.handler.js';
import { DeviceTools } from './devices/device.tools.js';
import { HealthTools } from './observability/health.tools.js';
import { PortForwardTools } from './port-forwards/port-forward.tools.js';
import { PortProfileTools } from './port-profiles/port-profile.tools.js';
import { VlanSettings } from './vlans/vlan-settings.js';
import { VlanTools } from './vlans/vlan.tools.js';
import { WlanTools } from './wlans/wlan.tools.js';

const areas = [
  ClientTools,
  DeviceTools,
  HealthTools,
  PortForwardTools,
  PortProfileTools,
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
