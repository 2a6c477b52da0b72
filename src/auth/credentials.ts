import { Injectable, Logger, type OnApplicationBootstrap } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { StartupError } from '../common/errors.js';
import { Settings } from '../config/settings.js';
import { type Caller, Callers } from './caller.js';
import { KnownNames } from './known-names.js';
import { ANONYMOUS, LOCAL_OPERATOR } from './local-operator.js';
import type { ResourceServer } from './oauth/resource-server.js';
import { openWarnings } from './open-warnings.js';
import { ConfiguredTokens } from './tokens/configured-tokens.js';
import { IssuedTokens } from './tokens/issued-tokens.js';
import { digestOf, SECRET_PREFIX } from './tokens/secret.js';
import { TokenFileWatcher } from './tokens/token-file-watcher.js';
import { readTokenFile } from './tokens/token-file.js';

/** Knows who is behind a token, whether it was configured, issued here or signed by the issuer. */
@Injectable()
export class Credentials extends Callers implements OnApplicationBootstrap {
  /** Undefined while OAuth is off. */
  oauth?: ResourceServer;
  private readonly logger = new Logger(Credentials.name);
  private mayBeOpen = false;

  constructor(
    private readonly settings: Settings,
    private readonly names: KnownNames,
    private readonly configured: ConfiguredTokens,
    private readonly issued: IssuedTokens,
    private readonly watcher: TokenFileWatcher,
    private readonly adapterHost: HttpAdapterHost,
  ) {
    super();
  }

  /** Auth is off. It can come on while the server runs, and never goes off. */
  get open(): boolean {
    return this.mayBeOpen && !this.issued.everIssued;
  }

  async onApplicationBootstrap(): Promise<void> {
    // Stdio and the CLI have no listener, and ignore tokens.
    if (!this.adapterHost.httpAdapter) return;
    const { required, tokenFile, oauth } = this.settings.auth;
    const file = readTokenFile(tokenFile);
    await this.names.checkAtStart(() => this.configured.load(file));
    await this.loadOAuth();
    const clients = [...this.configured.callers.values(), ...(await this.issued.active())];
    const empty = clients.length === 0 && oauth === undefined;
    if (empty && required) {
      throw new StartupError(
        'Refusing to serve HTTP without tokens. Set MCP_UNIFI_AUTH_TOKENS or MCP_UNIFI_AUTH_TOKEN_FILE, or run "mcp-unifi token create NAME --scope GRANTS". Behind a proxy that authenticates, set MCP_UNIFI_AUTH_REQUIRED=false.',
      );
    }
    this.mayBeOpen = this.settings.auth.mayBeOpen;
    if (tokenFile !== undefined) this.watcher.watch(tokenFile, file);
    this.announce(clients, empty);
  }

  async identify(token: string): Promise<Caller | undefined> {
    const digest = digestOf(token);
    const reidentify = (): Promise<Caller | undefined> => this.find(token, digest);
    const caller = await reidentify();
    // A spread with a field after it costs V8 several times as much, on every request.
    return caller && Object.assign({ reidentify }, caller);
  }

  /** Like `open`, but it first looks for a token that another process has just issued. */
  async stillOpen(): Promise<boolean> {
    // With the database away, a server that was told to be open goes on serving reads.
    if (this.open) await this.issued.refresh().catch(() => undefined);
    return this.open;
  }

  async current(caller: Caller): Promise<Caller | undefined> {
    const { key, clientId, reidentify } = caller;
    if (reidentify) return reidentify();
    if (key === LOCAL_OPERATOR.key) return LOCAL_OPERATOR;
    if (key === ANONYMOUS.key) return (await this.admitsAnonymous()) ? ANONYMOUS : undefined;
    if (key.startsWith('oauth:')) return (await this.loadOAuth())?.current(caller);
    if (key.startsWith('configured:')) return this.configured.callers.get(String(clientId));
    return this.unlessShadowed((await this.issued.active()).find((issued) => issued.key === key));
  }

  async tokens(): Promise<Caller[]> {
    const issued = (await this.issued.active()).filter((each) => this.unlessShadowed(each));
    return [...this.configured.callers.values(), ...issued];
  }

  /** Judged from the settings, since the CLI decides on changes that a server took. */
  async admitsAnonymous(): Promise<boolean> {
    if (!this.settings.auth.mayBeOpen) return false;
    await this.issued.refresh();
    return !this.issued.everIssued;
  }

  private async find(token: string, digest: string): Promise<Caller | undefined> {
    const configured = this.configured.find(digest);
    if (configured !== undefined) return configured;
    if (!token.startsWith(SECRET_PREFIX)) return this.oauth?.find(token, digest);
    return this.unlessShadowed(await this.issued.find(digest));
  }

  /** A name that the operator configures later belongs to the configured client alone. */
  private unlessShadowed(issued: Caller | undefined): Caller | undefined {
    return issued && !this.configured.hasName(String(issued.clientId)) ? issued : undefined;
  }

  private async loadOAuth(): Promise<ResourceServer | undefined> {
    const { auth, http } = this.settings;
    const { oauth } = auth;
    if (oauth === undefined) return undefined;
    const { ResourceServer } = await import('./oauth/resource-server.js');
    return this.names.checkAtStart(
      (known) => (this.oauth ??= new ResourceServer(oauth, http.publicUrl, known)),
    );
  }

  private announce(clients: readonly Caller[], empty: boolean): void {
    if (this.open) {
      for (const warning of openWarnings(this.settings.http.host)) this.logger.warn(warning);
    } else if (empty) {
      this.logger.warn(
        'No token is valid, so every request is refused. Authentication stays on while a token setting is present, and until "mcp-unifi token prune" has cleared revoked tokens.',
      );
    } else {
      const ids = clients.map((client) => client.clientId).join(', ');
      this.logger.log(`Authentication is on. Clients: ${ids || 'OAuth only'}.`);
    }
  }
}
