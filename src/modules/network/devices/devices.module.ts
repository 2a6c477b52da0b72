import { Module } from '@nestjs/common';
import { CoreModule } from '../core/index.js';
import { DeviceSettingTools } from './care/device-settings.tools.js';
import { LifecycleTools } from './care/lifecycle.tools.js';
import { MigrationTools } from './care/migration.tools.js';
import { UpgradeTools } from './care/upgrade.tools.js';
import { DeviceTagTools } from './device-tag.tools.js';
import { DeviceTools } from './device.tools.js';
import { MatterTools } from './matter.tools.js';
import { PortProfileTools } from './ports/port-profile.tools.js';
import { SwitchTools } from './ports/switch.tools.js';

@Module({
  imports: [CoreModule],
  providers: [
    DeviceTools,
    DeviceSettingTools,
    LifecycleTools,
    UpgradeTools,
    MigrationTools,
    SwitchTools,
    PortProfileTools,
    DeviceTagTools,
    MatterTools,
  ],
})
export class DevicesModule {}
