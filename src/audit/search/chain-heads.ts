import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { keptRandomText } from '../../store/private-files.js';
import type { Store } from '../../store/store.js';

/** An entry that the store has seen in a log, and that must therefore still be there. */
export interface Head {
  readonly hash: string;
  readonly ts: string;
}

/** Names a log in the store. Replicas have equal paths, so each data folder has an id as well. */
export async function chainName(store: Store, dataDir: string, path: string): Promise<string> {
  const real = (folder: string): string => (existsSync(folder) ? realpathSync(folder) : folder);
  const name = relative(real(dataDir), join(real(dirname(path)), basename(path)));
  if (!store.shared) return name;
  return `${await keptRandomText(join(dataDir, 'replica-id'), store.backend.locks)}:${name}`;
}

/** The last entry indexed, and earlier ones that the log did not continue from. */
export async function knownHeads({ db }: Store, chain: string): Promise<Head[]> {
  const heads = await db
    .selectFrom('audit_chains')
    .select(['head_hash as hash', 'head_ts as ts'])
    .where('chain', '=', chain)
    .unionAll(db.selectFrom('audit_lost_heads').select(['hash', 'ts']).where('chain', '=', chain))
    .execute();
  return heads.filter((head): head is Head => head.hash !== null && head.ts !== null);
}
