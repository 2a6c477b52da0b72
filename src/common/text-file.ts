import { readFileSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** A file that a person saved: UTF-8, or whatever its byte order mark says, without that mark. */
export function readTextFile(path: string): string {
  return legacyHookDecode(readFileSync(path));
}
