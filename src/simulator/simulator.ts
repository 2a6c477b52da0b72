import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { omit } from 'es-toolkit/object';
import { APPS, type SimulatorState } from './apps.js';
import { makeCertificate, type KeyPair } from './certificate.js';
import { Faults, type LoggedRequest } from './faults.js';
import { HOST, Listener } from './listener.js';
import { networkVersion } from './network/site.js';
import { type Handled, isWrite, type RequestHead, Responder } from './responder.js';
import { routeConsole, routeStandalone, Routing } from './routing.js';
import { SEED_OPTIONS, type Seed } from './seed-options.js';
import { Sessions } from './sessions.js';
import type { SimulatedApp, SimulatorOptions } from './simulated-app.js';

export const secret = (): string => randomBytes(24).toString('base64url');

/** A UniFi console that speaks the real wire protocols, on loopback or a private socket. */
export class Simulator {
  readonly host = HOST;
  readonly apiKey: string;
  readonly username = 'admin';
  readonly password = secret();
  readonly accessToken = secret();
  /** Only when embedded. Access is served there too. */
  readonly socketPath?: string;
  readonly faults: Faults;

  private readonly apps = new Map<string, SimulatedApp>();
  private readonly identity: string;
  private readonly sessions: Sessions;
  private readonly responder: Responder;
  private readonly main: Listener;
  private readonly access?: Listener;
  private readonly folder?: string;
  private tls?: KeyPair;

  constructor(private options: SimulatorOptions) {
    const { standalone = false, embedded } = options;
    this.apiKey = options.apiKey ?? secret();
    this.identity = options.identity ?? (embedded ? 'embedded' : secret());
    this.sessions = new Sessions(this, standalone, options.viewOnly);
    this.faults = new Faults({
      gone: () => this.stopListening(),
      back: () => this.listen(),
      expireSessions: (status) => this.sessions.expireAll(status),
    });
    this.responder = new Responder(this.sessions, this.faults, () => networkVersion(this.options));

    if (embedded) {
      this.folder = mkdtempSync(join(tmpdir(), 'mcp-unifi-'));
      const pipes = process.platform === 'win32' ? '\\\\?\\pipe' : '';
      this.socketPath = join(pipes, this.folder, 'console');
      process.once('exit', this.removeFolder);
    }
    const routings = this.installApps();
    this.main = new Listener(this.socketPath ?? options.port ?? 0, routings.main, this.responder);
    if (routings.access) {
      this.access = new Listener(options.accessPort ?? 0, routings.access, this.responder);
    }
  }

  get port(): number {
    return this.main.port;
  }

  /** 0 when Access has no port of its own. */
  get accessPort(): number {
    return this.access?.port ?? 0;
  }

  /** PEM; empty when embedded. */
  get certificate(): string {
    return this.tls?.cert ?? '';
  }

  /** The settings that point a server at this console. */
  get env(): Record<string, string> {
    return {
      UNIFI_HOST: this.host,
      UNIFI_PORT: String(this.port),
      UNIFI_OS_USERNAME: this.username,
      UNIFI_OS_PASSWORD: this.password,
      ...(!this.options.standalone && { UNIFI_API_KEY: this.apiKey }),
      ...(this.access && {
        UNIFI_ACCESS_HOST: this.host,
        UNIFI_ACCESS_PORT: String(this.accessPort),
        UNIFI_ACCESS_API_KEY: this.accessToken,
      }),
    };
  }

  /** Live and changeable. Read this property anew for each change: it drops cached replies. */
  get state(): SimulatorState {
    this.responder.forget();
    return this.byApp((app) => app.state) as SimulatorState;
  }

  /** The latest requests, oldest first. */
  get requests(): LoggedRequest[] {
    return this.responder.requests;
  }

  /** Configuration only, so that a change and its undo leave it equal. */
  snapshot(): Record<string, unknown> {
    return this.byApp((app) => app.snapshot());
  }

  /**
   * Returns to the data that it started with, without faults or logged requests. It stays the same
   * console: the address, the certificate, the credentials and open sessions are kept. With a
   * `seed`, its release and records are those of a simulator that was started with these options.
   */
  reset(seed?: Seed): void {
    if (seed) this.options = { ...omit(this.options, SEED_OPTIONS), ...seed };
    this.closeApps();
    const routings = this.installApps();
    this.main.reroute(routings.main);
    if (routings.access) this.access?.reroute(routings.access);
    this.faults.clear();
    this.responder.forget();
    this.requests.length = 0;
  }

  /** Answers a request in this process, as the console answers one that the cloud relays. */
  handle(head: RequestHead, sent: unknown): Promise<Handled> {
    return this.responder.handle(this.main.routing, head, sent);
  }

  isWrite(method: string, path: string, sent: unknown): boolean {
    return isWrite(this.main.routing.find(method, path), method, path, sent);
  }

  async listen(): Promise<void> {
    if (!this.options.embedded) this.tls ??= this.options.tls ?? (await makeCertificate());
    await this.main.open(this.tls);
    await this.access?.open(this.tls);
  }

  /** Restarts with another certificate, as a firmware update may. */
  async replaceCertificate(tls?: KeyPair): Promise<void> {
    this.tls = tls ?? (await makeCertificate());
    await this.stopListening();
    await this.listen();
  }

  async close(): Promise<void> {
    this.closeApps();
    await this.stopListening();
    process.off('exit', this.removeFolder);
    this.removeFolder();
  }

  /** Seeds each application, and gives the routes of each listener. */
  private installApps(): { main: Routing; access?: Routing } {
    const { options, identity, sessions } = this;
    const { standalone, embedded, apps = ['protect', 'access'] } = options;
    const installed: readonly string[] = standalone ? [] : apps;
    for (const [name, simulate] of Object.entries<(given: SimulatorOptions) => SimulatedApp>(
      APPS,
    )) {
      if (name === 'network' || installed.includes(name))
        this.apps.set(name, simulate({ ...options, identity }));
    }

    const network = this.apps.get('network');
    const main =
      standalone && network
        ? routeStandalone(network, sessions)
        : routeConsole(this.apps, sessions);
    const access = this.apps.get('access');
    if (!access) return { main };
    const hub = embedded ? main : new Routing();
    hub.mount('', access);
    hub.fallBack('/api/v1', access);
    return embedded ? { main } : { main, access: hub };
  }

  private closeApps(): void {
    for (const app of this.apps.values()) app.close?.();
  }

  private async stopListening(): Promise<void> {
    await Promise.all([this.main.close(), this.access?.close()]);
  }

  private byApp(read: (app: SimulatedApp) => unknown): Record<string, unknown> {
    return Object.fromEntries([...this.apps].map(([name, app]) => [name, read(app)]));
  }

  private readonly removeFolder = (): void => {
    if (this.folder) rmSync(this.folder, { recursive: true, force: true });
  };
}
