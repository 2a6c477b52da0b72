// Records entries as a server process would, and prints the id of each once it is written.
import 'reflect-metadata';
import { once } from 'node:events';
import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { AuditLog } from '../../dist/audit/audit-log.js';
import { AuditModule } from '../../dist/audit/audit.module.js';
import { openSink } from '../../dist/audit/sinks/open-sink.js';
import { ConfigModule } from '../../dist/config/config.module.js';
import { loadSettings } from '../../dist/config/load-settings.js';
import { StoreModule } from '../../dist/store/store.module.js';

const { dataDir, audit, name, count, untilFull, quiet } = JSON.parse(process.argv[2]);
const loaded = loadSettings({ MCP_UNIFI_DATA_DIR: dataDir }, { cwd: dataDir });
const settings = Object.assign(loaded, { audit: { ...loaded.audit, ...audit } });

async function record(log, id) {
  const call = { tool: 'list_clients', controller: 'default', clientId: name };
  await log.record({ ...call, args: { id }, success: true, latencyMs: 1 });
  if (!quiet) console.log(id);
}

if (untilFull) {
  // Without the store, whose files would meet the limit on file size first.
  const log = new AuditLog(await openSink(settings.audit));
  const failure = (error) => error.kind;
  let refusal;
  for (let n = 0; refusal === undefined; n += 1) refusal = await record(log, `${n}`).catch(failure);
  console.log(`${refusal} ${await log.assertWritable().catch(failure)} healthy=${log.healthy}`);
  await once(process.stdin, 'data');
  while (!log.healthy) await new Promise((resolve) => setTimeout(resolve, 10));
  await record(log, 'resumed');
  process.stdin.destroy();
} else {
  class Root {}
  Module({ imports: [ConfigModule.forRoot(settings), StoreModule, AuditModule] })(Root);
  const app = await NestFactory.createApplicationContext(Root, { logger: false });
  for (let n = 0; n < count; n += 1) await record(app.get(AuditLog), `${name}-${n}`);
  await app.close();
}
