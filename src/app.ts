import 'reflect-metadata';
import type { INestApplicationContext } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { createLogger } from './app-logger.js';
import { AppModule } from './app.module.js';
import type { Settings } from './config/settings.js';
import { explainStart } from './plugins/start-failure.js';

/** The started application without a listener, for stdio and the CLI. */
export async function createApp(settings: Settings): Promise<INestApplicationContext> {
  return NestFactory.createApplicationContext(AppModule.forRoot(settings), {
    logger: await createLogger(settings.log),
    abortOnError: false,
  }).catch(explainStart);
}
