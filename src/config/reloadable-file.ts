import { statSync } from 'node:fs';
import { StartupError } from '../common/errors.js';
import { readTextFile } from '../common/text-file.js';

const MAX_BYTES = 1024 * 1024;

/** The error leaves out the path, where someone may have put a secret by mistake. */
export function readReloadableFile(variable: string, path: string): string {
  let problem: string | undefined;
  try {
    const stats = statSync(path);
    if (stats.isFile() && stats.size <= MAX_BYTES) return readTextFile(path);
    problem = stats.isFile() ? 'larger than 1 MiB' : 'not a regular file';
  } catch (error) {
    problem = (error as NodeJS.ErrnoException).code;
  }
  throw new StartupError(`Cannot read ${variable} (${problem}).`);
}
