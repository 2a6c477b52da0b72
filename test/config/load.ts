import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { StartupError } from '../../src/common/errors.js';
import { loadSettings } from '../../src/config/load-settings.js';
import { type Env, tempFolder } from '../unifi/harness.js';

export type Files = Record<string, string | Buffer>;

/** Loads settings in a fresh folder that holds these files. */
export function load(env: Env, files: Files = {}) {
  const cwd = tempFolder();
  for (const [name, contents] of Object.entries(files)) writeFileSync(join(cwd, name), contents);
  return loadSettings(env, { cwd });
}

export function refusal(env: Env, files?: Files): string {
  try {
    load(env, files);
  } catch (error) {
    if (error instanceof StartupError) return error.message;
    throw error;
  }
  throw new Error('The settings were accepted');
}

export const AS_SAVED: [string, (text: string) => string | Buffer][] = [
  ['with a byte order mark', (text) => `\ufeff${text}`],
  ['with CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['with no-break spaces', (text) => text.replaceAll(': ', ':\u00a0')],
  ['in UTF-16LE', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['in UTF-16BE', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
];
