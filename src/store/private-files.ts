import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, openSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locks } from './locks.js';

const OWNER_ONLY = 0o600;

export function sqliteFileIn(dataDir: string): string {
  return join(dataDir, 'store.db');
}

export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** Opens a file for reading and appending, creating it for its owner alone. */
export function openPrivateFile(path: string): number {
  return openSync(path, 'a+', OWNER_ONLY);
}

/** The random text kept in `path`. The first process to ask makes it. */
export async function keptRandomText(path: string, locks: Locks): Promise<string> {
  if (!existsSync(path)) {
    await locks.withLock('generated-files', async () => {
      if (existsSync(path)) return;
      const text = `${randomBytes(32).toString('hex')}\n`;
      writeFileSync(`${path}.new`, text, { mode: OWNER_ONLY, flush: true });
      renameSync(`${path}.new`, path);
    });
  }
  const text = readFileSync(path, 'utf8').trim();
  if (text === '') throw new Error(`${path} is empty; restore it from a backup`);
  return text;
}
