import { isIP } from 'node:net';
import { parseAddress } from './address.js';
import * as parse from './parsers.js';
import type { Table, Values } from './table.js';

export const BUILT_IN_MODULES = ['network', 'protect', 'access'] as const;
export type BuiltInModule = (typeof BUILT_IN_MODULES)[number];
/** Grants spell roles with these, so no module may. */
export const RESERVED_TAGS: readonly string[] = ['admin', 'approve'];

export const APPROVAL_CONDITIONS = [
  'opens-to-internet',
  'opens-between-networks',
  'cuts-off-clients',
] as const;
export type ApprovalCondition = (typeof APPROVAL_CONDITIONS)[number];

const logLevel = parse.oneOf(['debug', 'info', 'warn', 'error', 'fatal'], {
  warning: 'warn',
  critical: 'fatal',
});

const bindAddress: parse.Parser<string> = (typed) => {
  const { host, port } = isIP(typed) ? { host: typed } : parseAddress(typed);
  if (port !== undefined) throw new Error('takes no port; set MCP_PORT');
  return host;
};

/** The server's variables. Those of a console are in `controller.ts`. */
export const VARIABLES = {
  STUB_MODE: [parse.flag],
  MCP_UNIFI_CONTROLLERS_FILE: [parse.fileText],
  MCP_UNIFI_DEFAULT_CONTROLLER: [parse.text],
  MCP_UNIFI_CACHE_TTL_MS: [parse.integer(0, 3_600_000), '2000'],

  MCP_UNIFI_MODULES_ENABLED: [parse.listOf(parse.oneOf(BUILT_IN_MODULES))],
  MCP_UNIFI_PLUGINS: [parse.listOf(parse.packageOrPath), ''],
  MCP_UNIFI_READONLY: [parse.flag, 'false'],
  MCP_UNIFI_ACCESS_WRITES: [parse.flag, 'false'],

  MCP_TRANSPORT: [
    parse.oneOf(['streamable-http', 'stdio'], { http: 'streamable-http' }),
    'streamable-http',
  ],
  MCP_HOST: [bindAddress],
  MCP_PORT: [parse.integer(0, 65_535), '3714'],
  MCP_UNIFI_ALLOWED_ORIGINS: [parse.listOf(parse.text), ''],
  MCP_UNIFI_ALLOWED_HOSTS: [parse.listOf(parse.text), ''],
  MCP_UNIFI_PUBLIC_URL: [parse.webUrl],
  MCP_UNIFI_TLS_CERT_FILE: [parse.inFile(parse.text)],
  MCP_UNIFI_TLS_KEY_FILE: [parse.inFile(parse.text)],

  MCP_UNIFI_AUTH_REQUIRED: [parse.flag, 'true'],
  MCP_UNIFI_AUTH_TOKENS: [parse.text, ''],
  MCP_UNIFI_AUTH_TOKEN_FILE: [parse.path],
  MCP_UNIFI_CLIENT_ID: [parse.text],
  MCP_UNIFI_AUTH_TOKEN: [parse.text],
  MCP_UNIFI_OAUTH_ISSUER: [parse.webUrl],
  MCP_UNIFI_OAUTH_AUDIENCE: [parse.text],
  MCP_UNIFI_OAUTH_GRANTS: [parse.text, ''],
  MCP_UNIFI_RATE_LIMIT: [parse.rate, '6000/min'],

  MCP_UNIFI_APPROVAL_REQUIRED: [parse.text, ''],
  MCP_UNIFI_APPROVAL_WHEN: [parse.listOf(parse.oneOf(APPROVAL_CONDITIONS)), ''],
  MCP_UNIFI_ELICITATION: [parse.flag, 'true'],
  MCP_UNIFI_COLLECT_TTL: [parse.duration, '24h'],
  MCP_UNIFI_APPROVAL_TTL: [parse.duration, '24h'],
  MCP_UNIFI_APPROVAL_WEBHOOK_URL: [parse.webUrl],
  MCP_UNIFI_APPROVAL_WEBHOOK_SECRET: [parse.text],
  MCP_UNIFI_GUARDRAILS_FILE: [parse.path],
  MCP_UNIFI_JOURNAL_RETENTION_DAYS: [parse.days, '90'],
  MCP_UNIFI_HISTORY_INTERVAL: [parse.interval, '15m'],
  MCP_UNIFI_HISTORY_RETENTION_DAYS: [parse.days, '90'],

  MCP_UNIFI_DATA_DIR: [parse.path],
  MCP_UNIFI_DATABASE_URL: [parse.postgresUrl],
  MCP_UNIFI_DATABASE_URL_FILE: [parse.inFile(parse.postgresUrl)],
  MCP_UNIFI_SECRET_KEY: [parse.text],
  MCP_UNIFI_SECRET_KEY_FILE: [parse.inFile(parse.text)],

  MCP_UNIFI_AUDIT_SINK: [parse.oneOf(['file', 'stdout', 'syslog']), 'file'],
  MCP_UNIFI_AUDIT_PATH: [parse.path],
  MCP_UNIFI_AUDIT_SYSLOG_ADDRESS: [parse.text, '/dev/log'],
  MCP_UNIFI_AUDIT_ROTATE_MB: [parse.megabytes, '100'],
  MCP_UNIFI_AUDIT_RETENTION_DAYS: [parse.days],
  MCP_UNIFI_AUDIT_INDEX_RETENTION_DAYS: [parse.days, '90'],

  MCP_UNIFI_RESPONSE_DETAIL: [parse.oneOf(['summary', 'full']), 'summary'],
  MCP_UNIFI_TOOL_LISTING: [parse.oneOf(['full', 'core', 'compact']), 'full'],
  MCP_UNIFI_COMPACT_RESPONSES: [parse.flag, 'false'],
  MCP_UNIFI_FORCE_FULL_TEXT_RESPONSES: [parse.flag],
  FORCE_FULL_TEXT_RESPONSES: [parse.flag, 'false'],

  LOG_LEVEL: [logLevel, 'info'],
  LOG_FORMAT: [parse.oneOf(['json', 'text']), 'json'],
  MCP_UNIFI_OTEL_ENABLED: [parse.flag, 'false'],
  MCP_UNIFI_OTEL_SERVICE_NAME: [parse.text, 'mcp-unifi'],
} as const satisfies Table;

export type Variables = Values<typeof VARIABLES>;
