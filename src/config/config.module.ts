import { type DynamicModule, Module } from '@nestjs/common';
import { Readiness } from '../common/readiness.js';
import { Shutdown } from '../common/shutdown.js';
import { Settings } from './settings.js';

@Module({})
export class ConfigModule {
  static forRoot(settings: Settings): DynamicModule {
    return {
      module: ConfigModule,
      global: true,
      // A factory keeps the secrets out of the module's metadata, which Nest may print.
      providers: [{ provide: Settings, useFactory: () => settings }, Readiness, Shutdown],
      exports: [Settings, Readiness, Shutdown],
    };
  }
}
