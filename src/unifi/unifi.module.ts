import { Global, Module } from '@nestjs/common';
import { Settings } from '../config/settings.js';
import { Broadcast } from '../store/broadcast.js';
import { Cloud } from './cloud/cloud.js';
import { Consoles } from './console.js';
import { ConsoleRegistry } from './console-registry.js';
import { ConsoleStore } from './fleet/console-store.js';
import { Fleet } from './fleet/fleet.js';
import { SiteManager } from './fleet/site-manager.js';
import { asPlanned } from './planned-state.js';
import { TimeZones } from './time-zones.js';
import { PinStore } from './tls/pin-store.js';

@Global()
@Module({
  providers: [
    PinStore,
    TimeZones,
    Cloud,
    SiteManager,
    ConsoleStore,
    Fleet,
    {
      provide: ConsoleRegistry,
      inject: [Settings, PinStore, Broadcast, Cloud, Fleet],
      useFactory: (...needs: ConstructorParameters<typeof ConsoleRegistry>) =>
        new ConsoleRegistry(...needs).discoverSites(),
    },
    {
      // Not an alias of the registry, which would hand its writers to every module.
      provide: Consoles,
      inject: [ConsoleRegistry],
      useFactory: (registry: ConsoleRegistry): Consoles => ({
        names: () => registry.names(),
        reader: (name) => asPlanned(registry.reader(name)),
      }),
    },
  ],
  exports: [Consoles, ConsoleRegistry, TimeZones, Cloud, Fleet, SiteManager],
})
export class UnifiModule {}
