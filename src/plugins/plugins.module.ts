import { type DynamicModule, Module } from '@nestjs/common';
import type { Settings } from '../config/settings.js';
import { loadBuiltInModule } from './built-in-modules.js';

/** Brings in the modules that hold tools. */
@Module({})
export class PluginsModule {
  static async forRoot(settings: Settings): Promise<DynamicModule> {
    return {
      module: PluginsModule,
      imports: await Promise.all(settings.modules.map(loadBuiltInModule)),
    };
  }
}
