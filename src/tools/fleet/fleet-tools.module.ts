import { Module } from '@nestjs/common';
import { provideEverydayTools } from '../catalogue/everyday-tools.js';
import { FleetDeviceTools } from './device.tools.js';
import { FleetScope } from './fleet-scope.js';
import { IspTools } from './isp.tools.js';
import { SdWanTools } from './sd-wan.tools.js';
import { FleetSiteTools } from './site.tools.js';

/** Site Manager's reads. It is loaded only if there is a cloud account. */
@Module({
  providers: [
    FleetScope,
    FleetSiteTools,
    FleetDeviceTools,
    IspTools,
    SdWanTools,
    provideEverydayTools('list_fleet_sites'),
  ],
})
export class FleetToolsModule {}
