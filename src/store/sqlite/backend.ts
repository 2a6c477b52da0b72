import { closeSync, existsSync } from 'node:fs';
import type { Backend } from '../backend.js';
import { FileLocks } from '../file-locks.js';
import { openPrivateFile, sqliteFileIn } from '../private-files.js';
import { SqliteFileDialect } from './dialect.js';

export function openSqlite(dataDir: string): Backend {
  const path = sqliteFileIn(dataDir);
  // SQLite gives its journal files the mode of the database.
  if (!existsSync(path)) closeSync(openPrivateFile(path));
  return {
    dialect: new SqliteFileDialect(path),
    locks: new FileLocks(dataDir),
    // There are no other replicas to tell.
    broadcast: { publish: () => Promise.resolve(), subscribe: () => undefined },
  };
}
