import { type DynamicModule, Logger, Module, type OnModuleInit } from '@nestjs/common';
import { AuditModule } from './audit/audit.module.js';
import { AuthModule } from './auth/auth.module.js';
import { ConfigModule } from './config/config.module.js';
import { Settings } from './config/settings.js';
import { McpFactoryModule } from './mcp/mcp-factory.module.js';
import { PluginsModule } from './plugins/plugins.module.js';
import { StoreModule } from './store/store.module.js';
import { ToolsModule } from './tools/tools.module.js';
import { UnifiModule } from './unifi/unifi.module.js';

/** Everything behind the interfaces: what HTTP, stdio and the CLI have in common. */
@Module({
  imports: [StoreModule, UnifiModule, AuditModule, AuthModule, ToolsModule, McpFactoryModule],
})
export class AppModule implements OnModuleInit {
  private readonly logger = new Logger(AppModule.name);

  constructor(private readonly settings: Settings) {}

  static forRoot(settings: Settings): DynamicModule {
    return {
      module: AppModule,
      imports: [
        ConfigModule.forRoot(settings),
        PluginsModule.forRoot(settings),
        ...(settings.cloudAccounts.length > 0 ? [fleetToolsModule()] : []),
        ...(settings.tracing ? [tracingModule(settings.tracing.serviceName)] : []),
      ],
    };
  }

  onModuleInit(): void {
    for (const warning of this.settings.warnings) this.logger.warn(warning);
  }
}

async function tracingModule(serviceName: string): Promise<DynamicModule> {
  const { TracingModule } = await import('./mcp/tracing.module.js');
  return TracingModule.forRoot(serviceName);
}

async function fleetToolsModule(): Promise<DynamicModule> {
  return { module: (await import('./tools/fleet/fleet-tools.module.js')).FleetToolsModule };
}
