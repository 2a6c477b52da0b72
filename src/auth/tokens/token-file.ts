import { statSync } from 'node:fs';
import { StartupError } from '../../common/errors.js';
import { readTextFile } from '../../common/text-file.js';

const MAX_BYTES = 1024 * 1024;

/** The error leaves out the path, where someone may have put a token by mistake. */
export function readTokenFile(path: string | undefined): string | undefined {
  if (path === undefined) return undefined;
  let problem: string | undefined;
  try {
    const stats = statSync(path);
    if (stats.isFile() && stats.size <= MAX_BYTES) return readTextFile(path);
    problem = stats.isFile() ? 'larger than 1 MiB' : 'not a regular file';
  } catch (error) {
    problem = (error as NodeJS.ErrnoException).code;
  }
  throw new StartupError(`Cannot read MCP_UNIFI_AUTH_TOKEN_FILE (${problem}).`);
}
