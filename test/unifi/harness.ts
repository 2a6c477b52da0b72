import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { onTestFinished } from 'vitest';
import { ConfigModule } from '../../src/config/config.module.js';
import { loadSettings } from '../../src/config/load-settings.js';
import {
  type Simulator,
  type SimulatorOptions,
  startSimulator,
} from '../../src/simulator/index.js';
import { StoreModule } from '../../src/store/store.module.js';
import { ConsoleError } from '../../src/unifi/console.js';
import { ConsoleRegistry } from '../../src/unifi/console-registry.js';
import { UnifiModule } from '../../src/unifi/unifi.module.js';

export type Env = Record<string, string | undefined>;

export const NETWORKS = '/api/s/default/rest/networkconf';
export const GROUPS = '/api/s/default/rest/firewallgroup';
export const NEW_GROUP = {
  method: 'POST',
  body: { name: 'Printers', group_type: 'address-group', group_members: ['10.0.0.9'] },
} as const;

export function tempFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'mcp-unifi-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function simulate(options?: SimulatorOptions): Promise<Simulator> {
  const simulator = await startSimulator(options);
  onTestFinished(() => simulator.close());
  return simulator;
}

/** The console layer alone, on a real store, until the test ends. */
export async function connect(env: Env, folder = tempFolder()) {
  const settings = loadSettings({ MCP_UNIFI_DATA_DIR: folder, ...env }, { cwd: folder });
  @Module({ imports: [ConfigModule.forRoot(settings), StoreModule, UnifiModule] })
  class Host {}
  const app = await NestFactory.createApplicationContext(Host, {
    logger: false,
    abortOnError: false,
  });
  onTestFinished(() => app.close());
  return app.get(ConsoleRegistry);
}

export async function connected(env: Env = {}, options?: SimulatorOptions) {
  const simulator = await simulate(options);
  const registry = await connect({ ...simulator.env, ...env });
  const seen = (path: string) =>
    simulator.requests.filter((each) => each.path.endsWith(path)).length;
  return { simulator, registry, unifi: registry.writer('default'), seen };
}

export async function failureOf(work: Promise<unknown>): Promise<ConsoleError> {
  const outcome = await work.catch((error: unknown) => error);
  if (outcome instanceof ConsoleError) return outcome;
  throw new Error('Expected a ConsoleError', { cause: outcome });
}
