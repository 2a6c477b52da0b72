import { Global, Module } from '@nestjs/common';
import { Settings } from '../config/settings.js';
import { Broadcast } from '../store/broadcast.js';
import { Consoles } from './console.js';
import { ConsoleRegistry } from './console-registry.js';
import { asPlanned } from './planned-state.js';
import { TimeZones } from './time-zones.js';
import { PinStore } from './tls/pin-store.js';

@Global()
@Module({
  providers: [
    PinStore,
    TimeZones,
    {
      provide: ConsoleRegistry,
      inject: [Settings, PinStore, Broadcast],
      useFactory: (settings: Settings, pins: PinStore, broadcast: Broadcast) =>
        new ConsoleRegistry(settings, pins, broadcast).discoverSites(),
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
  exports: [Consoles, ConsoleRegistry, TimeZones],
})
export class UnifiModule {}
