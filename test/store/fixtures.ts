import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { Store, type StoreSettings } from '../../src/store/store.js';
import { SHORT_LIVED } from '../support/cli.js';
import { createDatabase, noPostgres, POSTGRES } from '../support/postgres.js';

export const DATABASES = [
  { title: 'SQLite', shared: false, skip: false },
  { title: POSTGRES, shared: true, skip: noPostgres },
];

export function scratchFolder(parent = tmpdir()) {
  const folder = mkdtempSync(join(parent, 'mcp-unifi-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function scratchDatabase() {
  const database = await createDatabase();
  onTestFinished(() => database.drop());
  return database;
}

export async function scratchSettings(shared: boolean): Promise<StoreSettings> {
  const databaseUrl = shared ? (await scratchDatabase()).url : undefined;
  return { dataDir: join(scratchFolder(), 'data'), databaseUrl };
}

export async function openStore(settings: StoreSettings) {
  const store = await Store.open(settings);
  onTestFinished(() => store.onApplicationShutdown());
  return store;
}

/** Runs a script against the built code, as a process of its own, with `job` as its argument. */
export function startProcess(script: URL, job: object, launcher: string[] = []) {
  const command = [
    ...launcher,
    process.execPath,
    ...SHORT_LIVED,
    fileURLToPath(script),
    JSON.stringify(job),
  ];
  const child = spawn(command[0]!, command.slice(1), { stdio: ['pipe', 'pipe', 'inherit'] });
  const lines: string[] = [];
  createInterface(child.stdout).on('line', (line) => lines.push(line));
  const exited = once(child, 'close').then(([code]) => code);
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await exited;
  });
  return { child, lines, exited };
}
