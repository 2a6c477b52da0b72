import type { ApprovalCondition, BuiltInModule } from './variables.js';

/** How to reach one account of Ubiquiti's cloud. */
export interface CloudAccount {
  /** Without a trailing slash. It is https, or http on loopback. */
  readonly url: string;
  readonly apiKey: string;
}

/** An account whose consoles become controllers. */
export interface CloudSettings extends CloudAccount {
  /** What messages and the store call the account. It is no part of a controller's name. */
  readonly name: string;
  /** The names or ids of the consoles to use. Undefined for all. */
  readonly consoles?: readonly string[];
  readonly protectApi?: ControllerSettings['protectApi'];
  readonly writeApi: ControllerSettings['writeApi'];
}

/** One console and site that tools can be aimed at. */
export interface ControllerSettings {
  readonly name: string;
  readonly host: string;
  readonly port: number;
  /** The site's short name, or `*` for one controller per site. */
  readonly site: string;
  /** `os` has Network under `/proxy/network`; `auto` asks the console. */
  readonly consoleType: 'auto' | 'os' | 'standalone';
  readonly apiKey?: string;
  readonly login?: { readonly username: string; readonly password: string };
  /** Undefined unless the operator set it. Only `false` turns certificate checks off. */
  readonly verifySsl?: boolean;
  /** PEM of the one certificate that the console must present. */
  readonly pinnedCertificate?: string;
  /** Undefined means: choose by the credentials that are configured. */
  readonly protectApi?: 'internal' | 'integration';
  readonly writeApi: 'auto' | 'private';
  readonly access?: { readonly host: string; readonly port: number; readonly token: string };
  /** Set for a console that is reached through the cloud. Its `host` is then the `hostId`. */
  readonly cloud?: CloudAccount & { readonly hostId: string };
}

export interface HttpSettings {
  readonly host: string;
  readonly port: number;
  readonly allowedOrigins: readonly string[];
  readonly allowedHosts: readonly string[];
  readonly publicUrl?: string;
  /** PEM contents. */
  readonly tls?: { readonly cert: string; readonly key: string };
}

export interface AuthSettings {
  readonly required: boolean;
  /** No setting asks for authentication, so it is off until a token is issued. */
  readonly mayBeOpen: boolean;
  /** The text of MCP_UNIFI_AUTH_TOKENS, unparsed: stdio ignores it. */
  readonly tokens: string;
  readonly tokenFile?: string;
  readonly tokenFileClientId?: string;
  readonly oauth?: { readonly issuer: string; readonly audience?: string; readonly grants: string };
  /** Requests per client; undefined when switched off. */
  readonly rateLimit?: { readonly requests: number; readonly seconds: number };
}

export interface AuditSettings {
  /** No variable selects `stderr`, which is for commands, or `none`, which is for replays. */
  readonly sink: 'file' | 'stdout' | 'stderr' | 'syslog' | 'none';
  readonly path: string;
  readonly syslogAddress: string;
  readonly rotateBytes: number;
  /** Rotated files are kept for ever unless this is set. */
  readonly retentionDays?: number;
  readonly indexRetentionDays: number;
  /** Set by commands, which leave deleting from the index to the server. */
  readonly keepsIndex?: boolean;
}

export interface ChangeSettings {
  /** The grants of MCP_UNIFI_APPROVAL_REQUIRED, unparsed. */
  readonly approvalRequired: string;
  readonly approvalWhen: readonly ApprovalCondition[];
  readonly approvalTtlMs: number;
  /** Whether a client that declares forms has its user confirm, in place of a token. */
  readonly elicitation: boolean;
  readonly collectTtlMs: number;
  readonly guardrailsFile?: string;
  readonly webhook?: { readonly url: string; readonly secret: string };
  readonly journalRetentionDays: number;
  /** Undefined if the configuration is noted only when somebody asks for its history. */
  readonly historyIntervalMs?: number;
  readonly historyRetentionDays: number;
}

export interface ResultSettings {
  readonly detail: 'summary' | 'full';
  /** `summary` replaces the JSON text by a sentence; `text` leaves out the parsed form. */
  readonly form: 'json' | 'summary' | 'text';
  readonly toolListing: 'full' | 'core' | 'compact';
}

/** Everything the operator configured, validated. A class, so that Nest can inject it. */
export abstract class Settings {
  abstract readonly transport: 'streamable-http' | 'stdio';
  /** Every controller is answered by the embedded simulator. */
  abstract readonly simulated: boolean;
  /** The local ones. With neither these nor a cloud account, one simulated one named `default`. */
  abstract readonly controllers: readonly ControllerSettings[];
  abstract readonly cloudAccounts: readonly CloudSettings[];
  /** The real name behind `default`; undefined when there are several and none is chosen. */
  abstract readonly defaultController: string | undefined;
  /** The operator named the default, so it takes writes too when several controllers are in reach. */
  abstract readonly defaultIsChosen: boolean;
  /** The built-in modules that are switched on. */
  abstract readonly modules: readonly BuiltInModule[];
  /** Package names and absolute paths. */
  abstract readonly plugins: readonly string[];
  abstract readonly readonly: boolean;
  abstract readonly dataDir: string;
  abstract readonly databaseUrl: string | undefined;
  abstract readonly secretKey: string | undefined;
  abstract readonly cacheTtlMs: number;
  abstract readonly http: HttpSettings;
  abstract readonly auth: AuthSettings;
  abstract readonly audit: AuditSettings;
  abstract readonly changes: ChangeSettings;
  abstract readonly results: ResultSettings;
  abstract readonly log: {
    readonly level: 'debug' | 'info' | 'warn' | 'error' | 'fatal';
    readonly format: 'json' | 'text';
  };
  abstract readonly tracing: { readonly serviceName: string } | undefined;
  /** `.env` under the real environment, names in upper case, for modules' own settings. */
  abstract readonly environment: Readonly<Record<string, string>>;
  /** Things to tell the operator at each start. */
  abstract readonly warnings: readonly string[];
}
