import { Module } from '@nestjs/common';
import { provideSettings } from '../../../index.js';
import { CoreModule } from '../core/index.js';
import { BandwidthGroupTools } from './bandwidth/bandwidth-group.tools.js';
import { RadioTools } from './radios/radio.tools.js';
import { RfTools } from './radios/rf.tools.js';
import { ApGroupTools } from './wlans/ap-group.tools.js';
import { PrivateKeyHandler } from './wlans/private-key.handler.js';
import { PrivateKeyTools } from './wlans/private-key.tools.js';
import { RotationSettings, RotationTools } from './wlans/rotation.tools.js';
import { WlanTools } from './wlans/wlan.tools.js';

@Module({
  imports: [CoreModule],
  providers: [
    provideSettings(RotationSettings),
    WlanTools,
    RotationTools,
    PrivateKeyTools,
    PrivateKeyHandler,
    ApGroupTools,
    RadioTools,
    RfTools,
    BandwidthGroupTools,
  ],
})
export class WifiModule {}
