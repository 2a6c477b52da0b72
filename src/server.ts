import 'reflect-metadata';
import { type DynamicModule, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { createLogger } from './app-logger.js';
import { AppModule } from './app.module.js';
import { Shutdown } from './common/shutdown.js';
import type { Settings } from './config/settings.js';
import { createAdapter } from './http/create-adapter.js';
import { HttpModule } from './http/http.module.js';
import { listen } from './http/listen.js';
import { InFlightRequests } from './http/in-flight-requests.js';
import { McpModule } from './mcp/http/mcp.module.js';
import { explainStart } from './plugins/start-failure.js';
import { RestModule } from './rest/rest.module.js';
import { DueWork } from './store/due-work.js';
import { UiModule } from './ui/ui.module.js';

@Module({ imports: [HttpModule, McpModule, RestModule, UiModule] })
class ServerModule {
  static forRoot(settings: Settings): DynamicModule {
    return { module: ServerModule, imports: [AppModule.forRoot(settings)] };
  }
}

export interface RunningServer {
  readonly app: NestFastifyApplication;
  /** Where this machine reaches the server, without a trailing slash. */
  readonly url: string;
  /** Finishes the calls in flight, then shuts down. */
  close(): Promise<void>;
}

/** Starts the application behind its HTTP listener. */
export async function startServer(settings: Settings): Promise<RunningServer> {
  const app = await NestFactory.create<NestFastifyApplication>(
    ServerModule.forRoot(settings),
    createAdapter(settings.http),
    { logger: await createLogger(settings.log), abortOnError: false, bodyParser: false },
  ).catch(explainStart);
  const close = async (): Promise<void> => {
    app.get(Shutdown).begin();
    // Before Nest's hooks, which close the store and the consoles that these calls still need.
    await Promise.all([app.get(InFlightRequests).drain(), app.get(DueWork).stop()]);
    await app.close();
  };
  await app.init();
  try {
    await app.get(DueWork).start({ unattended: true });
    return { app, url: await listen(app, settings.http), close };
  } catch (error) {
    await close();
    throw error;
  }
}
