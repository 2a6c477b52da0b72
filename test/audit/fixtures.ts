import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { onTestFinished } from 'vitest';
import type { AuditEvent } from '../../src/audit/audit-event.js';
import { AuditIndex } from '../../src/audit/audit-index.js';
import { AuditLog } from '../../src/audit/audit-log.js';
import { AuditVerifier } from '../../src/audit/audit-verifier.js';
import { AuditModule } from '../../src/audit/audit.module.js';
import { ConfigModule } from '../../src/config/config.module.js';
import { loadSettings } from '../../src/config/load-settings.js';
import type { AuditSettings } from '../../src/config/settings.js';
import { StoreModule } from '../../src/store/store.module.js';
import { scratchFolder } from '../store/fixtures.js';

export const ZEROS = '0'.repeat(64);

export function event(fields: Partial<AuditEvent> = {}): AuditEvent {
  const call = { tool: 'list_clients', controller: 'default', clientId: 'admin' };
  return { ...call, args: {}, success: true, latencyMs: 1.5, ...fields };
}

export interface AuditOptions {
  readonly dataDir?: string;
  readonly databaseUrl?: string;
  readonly audit?: Partial<AuditSettings>;
}

export async function startAudit(options: AuditOptions = {}) {
  const { dataDir = scratchFolder(), databaseUrl, audit } = options;
  const loaded = loadSettings({ MCP_UNIFI_DATA_DIR: dataDir }, { cwd: dataDir });
  const settings = Object.assign(loaded, { databaseUrl, audit: { ...loaded.audit, ...audit } });
  class Root {}
  Module({ imports: [ConfigModule.forRoot(settings), StoreModule, AuditModule] })(Root);
  const app = await NestFactory.createApplicationContext(Root, {
    logger: false,
    abortOnError: false,
  });
  let closing: Promise<void> | undefined;
  const close = () => (closing ??= app.close());
  onTestFinished(close);
  const log = app.get(AuditLog);
  return {
    log,
    index: app.get(AuditIndex),
    verdict: (options?) => app.get(AuditVerifier).verdict(options),
    dataDir,
    path: join(dataDir, 'audit.jsonl'),
    close,
    recordSome: async (count: number) => {
      for (let n = 0; n < count; n += 1) await log.record(event({ args: { n } }));
    },
  };
}

export function linesOf(path: string) {
  return readFileSync(path, 'utf8').split('\n').filter(Boolean);
}

export function entriesOf(path: string) {
  return linesOf(path).map((line) => JSON.parse(line));
}

/** Chained lines made without the product's writer. Fields are flat, ASCII and whole numbers. */
export function foreignChain(entries: object[], start: string | null = 'new_log', from = ZEROS) {
  let prev_hash = from;
  return entries.map((fields, index) => {
    const chain = { schema: '2', prev_hash, chain_start: index === 0 ? start : null };
    const entry = { tool: 'x', ts: new Date().toISOString(), success: true, ...chain, ...fields };
    const canonical = JSON.stringify(entry, Object.keys(entry).sort());
    prev_hash = createHash('sha256').update(canonical).digest('hex');
    return JSON.stringify({ ...entry, hash: prev_hash });
  });
}

export const asFile = (lines: string[]) => `${lines.join('\n')}\n`;
