import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { IsInt, Max } from 'class-validator';
import { expect, it } from 'vitest';
import { ConfigModule } from '../../src/config/config.module.js';
import { provideSettings, Setting } from '../../src/index.js';
import type { Env } from '../unifi/harness.js';
import { load } from './load.js';

class UpsSettings {
  @Setting('UPS_LOW') @IsInt() @Max(100) low: number = 20;
  @Setting('UPS_QUIET') quiet: boolean = true;
  @Setting('UPS_HOSTS') hosts: string[] = [];
}

async function settingsFrom(env: Env): Promise<UpsSettings> {
  @Module({ imports: [ConfigModule.forRoot(load(env))], providers: [provideSettings(UpsSettings)] })
  class Host {}
  const app = await NestFactory.createApplicationContext(Host, {
    logger: false,
    abortOnError: false,
  });
  return app.get(UpsSettings);
}

it("fills a module's settings by type, or leaves the defaults", async () => {
  expect(await settingsFrom({})).toEqual({ low: 20, quiet: true, hosts: [] });
  expect(await settingsFrom({ ups_low: ' 5 ', UPS_QUIET: 'No', UPS_HOSTS: 'a, b,' })).toEqual({
    low: 5,
    quiet: false,
    hosts: ['a', 'b'],
  });
});

it('names the variable of a bad value', async () => {
  await expect(settingsFrom({ UPS_LOW: '101' })).rejects.toThrow(/^UPS_LOW .*greater than 100/);
  await expect(settingsFrom({ UPS_QUIET: 'maybe' })).rejects.toThrow(
    'UPS_QUIET must be true or false',
  );
});
