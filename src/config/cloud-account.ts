import { isIPv4 } from 'node:net';
import { StartupError } from '../common/errors.js';
import { CONTROLLER_KEYS, type ControllerEntry } from './controller.js';
import * as parse from './parsers.js';
import type { CloudSettings } from './settings.js';
import { readTable, type Source, type Table } from './table.js';

const CLOUD_URL = 'https://api.ui.com';

/** The key opens every console of the account, so it never crosses a network unencrypted. */
const cloudUrl: parse.Parser<string> = (typed, cwd) => {
  const url = new URL(parse.webUrl(typed, cwd));
  const { hostname } = url;
  const isLoopback = isIPv4(hostname)
    ? hostname.startsWith('127.')
    : ['localhost', '[::1]'].includes(hostname);
  if (url.protocol === 'http:' && !isLoopback)
    throw new Error('must start with https://, unless it is on this machine');
  if (url.username || url.password || url.search || url.hash)
    throw new Error('must have no user name, query or fragment');
  return url.origin + url.pathname.replace(/(\/v1)?\/*$/, '');
};

const consoles: parse.Parser<string[]> = (typed, cwd) => {
  const entries = parse.listOf(parse.text)(typed, cwd);
  if (entries.length === 0) throw new Error('names no console. Remove it to use them all');
  return entries;
};

/** An account's keys in the controllers file. As a variable, `cloud_url` is `UNIFI_CLOUD_URL`. */
export const CLOUD_KEYS = {
  cloud_api_key: [parse.headerValue],
  cloud_api_key_file: [parse.inFile(parse.headerValue)],
  cloud_url: [cloudUrl],
  cloud_consoles: [consoles],
} as const satisfies Table;

/** The keys of a controller that also apply to an account's consoles. */
const SHARED_KEYS = {
  protect_api: CONTROLLER_KEYS.protect_api,
  write_api: CONTROLLER_KEYS.write_api,
} as const satisfies Table;

export function describesCloud(source: Source, keys = Object.keys(CLOUD_KEYS)): boolean {
  return keys.some((key) => source.text(key)?.trim());
}

export function refuseLocalKeys(source: Source): void {
  const local = Object.keys(CONTROLLER_KEYS).find(
    (key) => !(key in SHARED_KEYS) && source.text(key)?.trim(),
  );
  if (local === undefined) return;
  throw new StartupError(
    `${source.label(local)} does not apply to a cloud account. ` +
      'Give a local console and a cloud account an entry each.',
  );
}

/**
 * The environment's account, if it has a key, and those of the file. `UNIFI_CLOUD_URL` and
 * `UNIFI_CLOUD_CONSOLES` hold for each account that does not give its own.
 */
export function readCloudAccounts(
  environment: Source,
  entries: readonly ControllerEntry[],
): CloudSettings[] {
  const common = readTable(CLOUD_KEYS, environment);
  const hasKey = (common.cloud_api_key_file ?? common.cloud_api_key) !== undefined;
  const all = [...(hasKey ? [{ name: 'environment', source: environment }] : []), ...entries];
  return all.map(({ name, source }) => {
    const typed = readTable({ ...CLOUD_KEYS, ...SHARED_KEYS }, source);
    const apiKey = typed.cloud_api_key_file ?? typed.cloud_api_key;
    if (apiKey === undefined) throw new StartupError(`${source.label('cloud_api_key')} is needed.`);
    return {
      name,
      apiKey,
      url: typed.cloud_url ?? common.cloud_url ?? CLOUD_URL,
      consoles: typed.cloud_consoles ?? common.cloud_consoles,
      protectApi: typed.protect_api,
      writeApi: typed.write_api,
    };
  });
}
