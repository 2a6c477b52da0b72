import { closeSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { tryLock, unlock } from 'fs-native-extensions';
import { type Lease, Locks } from './locks.js';
import { makePrivateFolder, openPrivateFile } from './private-files.js';

const POLL_MS = 2;
/** Past the end of any file, since Windows keeps readers out of a locked range. */
const LOCKED_BYTE = 2 ** 48;

/** Polls, because a blocking wait could not be given up and would occupy a pool thread. */
export async function lockFile(fd: number, deadline: number, shared = false): Promise<boolean> {
  while (!tryLock(fd, LOCKED_BYTE, 1, { shared })) {
    if (Date.now() >= deadline) return false;
    await sleep(POLL_MS);
  }
  return true;
}

export function unlockFile(fd: number): void {
  unlock(fd, LOCKED_BYTE, 1);
}

/** Locks of the operating system, for processes that share a data folder. */
export class FileLocks extends Locks {
  private readonly folder: string;

  constructor(dataDir: string) {
    super();
    this.folder = join(dataDir, 'locks');
  }

  protected async acquire(name: string, deadline: number): Promise<Lease | undefined> {
    makePrivateFolder(this.folder);
    const path = join(this.folder, encodeURIComponent(name).replaceAll('*', '%2A'));
    // A waiter holds the gate, so a busy process cannot take the lock back ahead of it.
    const gate = await this.take(`${path}.gate`, deadline);
    if (gate === undefined) return undefined;
    const fd = await this.take(`${path}.lock`, deadline).finally(() => closeSync(gate));
    if (fd === undefined) return undefined;
    return { lost: new AbortController().signal, release: () => closeSync(fd) };
  }

  private async take(path: string, deadline: number): Promise<number | undefined> {
    const fd = openPrivateFile(path);
    let locked = false;
    try {
      locked = await lockFile(fd, deadline);
      return locked ? fd : undefined;
    } finally {
      if (!locked) closeSync(fd);
    }
  }
}
