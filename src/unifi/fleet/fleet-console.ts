import { CONSOLE_PORT } from '../../config/controller.js';
import type { CloudSettings, ControllerSettings } from '../../config/settings.js';
import type { NamedConsole } from './console-store.js';
import type { ReportedConsole } from './site-manager.js';

/** A console that this server reaches through the cloud. */
export interface FleetConsole extends Omit<NamedConsole, 'account'> {
  readonly account: CloudSettings;
  /** Undefined until the cloud has answered, and while it does not. */
  readonly reported?: ReportedConsole;
}

/** The cloud lists no site for a console without Network, such as a recorder. It still gets one. */
export function sitesOf({ sites }: FleetConsole): string[] {
  return sites.size > 0 ? [...sites.keys()] : ['default'];
}

export function controllersOf(known: FleetConsole): string[] {
  return sitesOf(known).map((site) => `${known.name}/${site}`);
}

export function controllerSettingsOf({ name, hostId, account }: FleetConsole): ControllerSettings {
  const { url, apiKey, protectApi, writeApi } = account;
  return {
    name,
    host: hostId,
    port: CONSOLE_PORT,
    site: '*',
    consoleType: 'os',
    apiKey,
    protectApi,
    writeApi,
    cloud: { url, apiKey, hostId },
  };
}
