import { X509Certificate } from 'node:crypto';
import { attempt } from 'es-toolkit/util';
import { StartupError } from '../common/errors.js';
import { type Address, parseAddress } from './address.js';
import * as parse from './parsers.js';
import type { ControllerSettings } from './settings.js';
import { readTable, type Source, type Table } from './table.js';

export const CONSOLE_PORT = 443;
const ACCESS_PORT = 12_445;

const certificate: parse.Parser<string> = (pem) => {
  const [, parsed] = attempt(() => new X509Certificate(pem));
  if (parsed && pem.split('BEGIN CERTIFICATE').length === 2) return parsed.toString();
  throw new Error('must hold exactly one PEM certificate; `mcp-unifi pin-cert` writes such a file');
};

const site: parse.Parser<string> = (typed) => {
  if (/^(\*|\w[\w.-]{0,127})$/.test(typed)) return typed.toLowerCase();
  throw new Error("must be the short name in the site's address, such as default, or * for all");
};

/** A controller's keys in the controllers file. As a variable, `host` is `UNIFI_HOST`. */
export const CONTROLLER_KEYS = {
  host: [parseAddress],
  port: [parse.port],
  site: [site, 'default'],
  console_type: [parse.oneOf(['auto', 'os', 'standalone']), 'auto'],
  api_key: [parse.headerValue],
  api_key_file: [parse.inFile(parse.headerValue)],
  os_username: [parse.text],
  os_password: [parse.text],
  os_password_file: [parse.inFile(parse.text)],
  verify_ssl: [parse.flag],
  pinned_cert: [parse.inFile(certificate)],
  protect_api: [parse.oneOf(['internal', 'integration'])],
  write_api: [parse.oneOf(['auto', 'private']), 'auto'],
  access_host: [parseAddress],
  access_port: [parse.port],
  access_api_key: [parse.headerValue],
  access_api_key_file: [parse.inFile(parse.headerValue)],
} as const satisfies Table;

export function variableOf(key: string): string {
  return `UNIFI_${key.toUpperCase()}`;
}

export interface ControllerEntry {
  readonly name: string;
  readonly source: Source;
}

/** Whether the operator has begun to describe a console. A port or a site alone is no sign of it. */
export function describesConsole(source: Source): boolean {
  return Object.keys(CONTROLLER_KEYS).some(
    (key) => /host|key|^os_/.test(key) && source.text(key)?.trim(),
  );
}

/** A simulated controller needs neither host nor credential. */
export function readController(
  { name, source }: ControllerEntry,
  simulated: boolean,
  warnings: string[],
): ControllerSettings {
  const typed = readTable(CONTROLLER_KEYS, source);
  const label = (key: keyof typeof CONTROLLER_KEYS): string => source.label(key);
  const apiKey = typed.api_key_file ?? typed.api_key;
  const username = typed.os_username;
  const password = typed.os_password_file ?? typed.os_password;
  const login = username && password ? { username, password } : undefined;
  const token = typed.access_api_key_file ?? typed.access_api_key;
  const host = typed.host?.host ?? 'simulator';

  if (!simulated && !typed.host) {
    throw new StartupError(`${label('host')} is not set. Give the console's address.`);
  }
  if (!simulated && !apiKey && !login) {
    throw new StartupError(
      `The console has no credential. Set ${label('api_key')}, ` +
        `or both ${label('os_username')} and ${label('os_password')}.`,
    );
  }
  if (!login && (username || password)) {
    warnings.push(
      `The login is not used: it needs both ${label('os_username')} and ${label('os_password')}.`,
    );
  }
  if (typed.pinned_cert && typed.verify_ssl === false) {
    throw new StartupError(
      `${label('pinned_cert')} has no effect while ${label('verify_ssl')} is false. Remove one.`,
    );
  }

  const portOf = (
    hostKey: 'host' | 'access_host',
    portKey: 'port' | 'access_port',
    usual: number,
  ): number => {
    const [address, port = usual]: [Address?, number?] = [typed[hostKey], typed[portKey]];
    // Templates spell out the usual port, so only another one contradicts the address.
    if (address?.port === undefined || port === usual || port === address.port) {
      return address?.port ?? port;
    }
    throw new StartupError(`${label(hostKey)} and ${label(portKey)} give different ports.`);
  };

  return {
    name,
    host,
    port: portOf('host', 'port', CONSOLE_PORT),
    site: typed.site,
    consoleType: typed.console_type,
    apiKey,
    login,
    verifySsl: typed.verify_ssl,
    pinnedCertificate: typed.pinned_cert,
    protectApi: typed.protect_api,
    writeApi: typed.write_api,
    access: token
      ? {
          host: typed.access_host?.host ?? host,
          port: portOf('access_host', 'access_port', ACCESS_PORT),
          token,
        }
      : undefined,
  };
}
