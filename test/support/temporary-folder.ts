import { existsSync, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';

const IN_MEMORY = '/dev/shm';
/** A container gets 64 MB there by default, which is too little. */
const NEEDED_BYTES = 2 ** 30;

function hasRoom(folder: string) {
  if (!existsSync(folder)) return false;
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize >= NEEDED_BYTES;
}

/** Puts temporary files in memory if it can, since each write of the server waits for the disk. */
export function temporaryFolderEnv(): Record<string, string> {
  return hasRoom(IN_MEMORY) ? { TMPDIR: IN_MEMORY, TEST_DISK_TMPDIR: tmpdir() } : {};
}

/** For tests that kill a process, which must be able to strike while it waits for the disk. */
export const tmpdirOnDisk = () => process.env.TEST_DISK_TMPDIR ?? tmpdir();
