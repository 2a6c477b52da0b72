import { remove } from 'es-toolkit/array';
import type { KeyPair } from '../certificate.js';
import { Faults } from '../faults.js';
import { HOST, Listener } from '../listener.js';
import { Routing } from '../routing.js';
import type { SimulatorOptions } from '../simulated-app.js';
import { secret } from '../simulator.js';
import { CloudConsole, type CloudConsoleOptions } from './cloud-console.js';
import { type CloudRequest, CloudResponder } from './cloud-responder.js';
import { Connector, type ConnectorOptions } from './connector.js';
import { siteManagerRoutes } from './site-manager.js';

export interface CloudOptions extends ConnectorOptions {
  /** The consoles, or how many to name `Customer 1`, `Customer 2` and so on. One by default. */
  readonly consoles?: number | readonly CloudConsoleOptions[];
  /** How many of the last consoles are offline. */
  readonly offline?: number;
  /** What the consoles have in common. */
  readonly each?: SimulatorOptions;
  readonly apiKey?: string;
  readonly port?: number;
  /** Without it the cloud speaks plain HTTP, since no CA would vouch for its certificate. */
  readonly tls?: KeyPair;
}

/** Ubiquiti's cloud on loopback: Site Manager, and the connector in front of simulated consoles. */
export class SimulatedCloud {
  readonly apiKey: string;
  readonly consoles: CloudConsole[] = [];
  /** Those of the cloud itself. Each console's simulator has its own. */
  readonly faults: Faults;
  private readonly responder: CloudResponder;
  private readonly listener: Listener;

  constructor(private readonly options: CloudOptions) {
    const { consoles = 1, offline = 0 } = options;
    this.apiKey = options.apiKey ?? secret();
    this.faults = new Faults({
      gone: () => this.listener.close(),
      back: () => this.listen(),
      expireSessions: () => undefined,
    });
    const described =
      typeof consoles === 'number'
        ? Array.from({ length: consoles }, (_, index) => ({ name: `Customer ${index + 1}` }))
        : consoles;
    for (const [index, each] of described.entries()) {
      this.add({ offline: index >= described.length - offline, ...each });
    }
    const routing = new Routing();
    routing.mount('', { routes: siteManagerRoutes(this.consoles) });
    this.responder = new CloudResponder(this, new Connector(options));
    this.listener = new Listener(options.port ?? 0, routing, this.responder);
  }

  get url(): string {
    return `${this.options.tls ? 'https' : 'http'}://${HOST}:${this.listener.port}`;
  }

  /** The settings that point a server at this cloud. */
  get env(): Record<string, string> {
    return { UNIFI_CLOUD_URL: this.url, UNIFI_CLOUD_API_KEY: this.apiKey };
  }

  /** The latest requests, oldest first. */
  get requests(): CloudRequest[] {
    return this.responder.requests;
  }

  get first(): CloudConsole {
    const [first] = this.consoles;
    if (!first) throw new Error('The simulated cloud has no console.');
    return first;
  }

  add(options: CloudConsoleOptions): CloudConsole {
    const added = new CloudConsole({ ...this.options.each, ...options });
    this.consoles.push(added);
    return added;
  }

  remove(id: string): void {
    for (const removed of remove(this.consoles, (each) => each.id === id)) void removed.close();
  }

  /** Resets each console that it has now, and forgets faults and requests. */
  reset(): void {
    for (const each of this.consoles) each.reset();
    this.faults.clear();
    this.requests.length = 0;
  }

  listen(): Promise<void> {
    return this.listener.open(this.options.tls);
  }

  async close(): Promise<void> {
    await Promise.all([this.listener.close(), ...this.consoles.map((each) => each.close())]);
  }
}
