import { once } from 'node:events';
import { connect as connectTo } from 'node:net';
import type { ControllerSettings } from '../config/settings.js';
import { Connection } from './http/connection.js';
import { type Dialer, TlsDialer } from './tls/dialer.js';
import type { PinStore } from './tls/pin-store.js';

const SIMULATED_SITES = 2;

export function connectToConsole(settings: ControllerSettings, pins: PinStore): Connection {
  const { access, verifySsl, pinnedCertificate } = settings;
  // A configured pin is the console's. Access has a certificate of its own, pinned on first use.
  const accessPolicy = pinnedCertificate ? {} : { verifySsl };
  return new Connection({
    ...settings,
    dialer: new TlsDialer(settings, settings, pins),
    access: access && { dialer: new TlsDialer(access, accessPolicy, pins), token: access.token },
  });
}

/** Starts a simulator that only this process can reach. */
export async function connectToSimulator({ site }: ControllerSettings): Promise<Connection> {
  const { startSimulator } = await import('../simulator/index.js');
  const sites = site === '*' ? SIMULATED_SITES : [site].filter((name) => name !== 'default');
  const simulator = await startSimulator({ embedded: true, sites });
  const { apiKey, username, password, accessToken, socketPath = '' } = simulator;
  const dialer: Dialer = {
    address: 'simulator',
    async dial() {
      const socket = connectTo(socketPath);
      await once(socket, 'connect');
      return socket;
    },
  };
  return new Connection({
    consoleType: 'os',
    apiKey,
    login: { username, password },
    dialer,
    access: { dialer, token: accessToken },
    close: () => simulator.close(),
  });
}
