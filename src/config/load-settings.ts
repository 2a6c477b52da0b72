import { join } from 'node:path';
import envPaths from 'env-paths';
import { StartupError } from '../common/errors.js';
import { type RawEnvironment, readEnvironment } from './environment.js';
import { loadControllers } from './load-controllers.js';
import { loadHttp } from './load-http.js';
import type { ChangeSettings, ResultSettings, Settings } from './settings.js';
import { readTable } from './table.js';
import { checkVariableNames } from './variable-names.js';
import { BUILT_IN_MODULES, VARIABLES, type Variables } from './variables.js';

/** The first of each pair is of no use without the second. */
const NEEDS: readonly (readonly [keyof Variables, keyof Variables])[] = [
  ['MCP_UNIFI_DATABASE_URL', 'MCP_UNIFI_SECRET_KEY'],
  ['MCP_UNIFI_TLS_CERT_FILE', 'MCP_UNIFI_TLS_KEY_FILE'],
  ['MCP_UNIFI_TLS_KEY_FILE', 'MCP_UNIFI_TLS_CERT_FILE'],
  ['MCP_UNIFI_APPROVAL_WEBHOOK_URL', 'MCP_UNIFI_APPROVAL_WEBHOOK_SECRET'],
  ['MCP_UNIFI_OAUTH_GRANTS', 'MCP_UNIFI_OAUTH_ISSUER'],
];

/** Reads `env`, the `.env` of `cwd` and the files that they name. Throws `StartupError`. */
export function loadSettings(
  env: RawEnvironment,
  { cwd = process.cwd() }: { readonly cwd?: string } = {},
): Settings {
  const environment = readEnvironment(env, cwd);
  const typed = readTable(VARIABLES, { cwd, text: (name) => environment[name], label: String });
  const strays = checkVariableNames(environment, typed.MCP_UNIFI_AUTH_REQUIRED);
  const variables: Variables = {
    ...typed,
    MCP_UNIFI_DATABASE_URL: typed.MCP_UNIFI_DATABASE_URL_FILE ?? typed.MCP_UNIFI_DATABASE_URL,
    MCP_UNIFI_SECRET_KEY: typed.MCP_UNIFI_SECRET_KEY_FILE ?? typed.MCP_UNIFI_SECRET_KEY,
  };
  checkCombinations(variables);
  checkPluginSource(variables, env);

  const consoles = loadControllers(variables, environment, cwd);
  const listener = loadHttp(variables);
  const dataDir = variables.MCP_UNIFI_DATA_DIR ?? defaultDataDir();
  return {
    ...consoles,
    ...listener,
    transport: variables.MCP_TRANSPORT,
    modules:
      variables.MCP_UNIFI_MODULES_ENABLED ?? (consoles.simulated ? BUILT_IN_MODULES : ['network']),
    plugins: variables.MCP_UNIFI_PLUGINS,
    readonly: variables.MCP_UNIFI_READONLY,
    dataDir,
    databaseUrl: variables.MCP_UNIFI_DATABASE_URL,
    secretKey: variables.MCP_UNIFI_SECRET_KEY,
    cacheTtlMs: variables.MCP_UNIFI_CACHE_TTL_MS,
    audit: {
      sink: variables.MCP_UNIFI_AUDIT_SINK,
      path: variables.MCP_UNIFI_AUDIT_PATH ?? join(dataDir, 'audit.jsonl'),
      syslogAddress: variables.MCP_UNIFI_AUDIT_SYSLOG_ADDRESS,
      rotateBytes: variables.MCP_UNIFI_AUDIT_ROTATE_MB,
      retentionDays: variables.MCP_UNIFI_AUDIT_RETENTION_DAYS,
      indexRetentionDays: variables.MCP_UNIFI_AUDIT_INDEX_RETENTION_DAYS,
    },
    changes: changeSettings(variables),
    results: resultSettings(variables),
    log: { level: variables.LOG_LEVEL, format: variables.LOG_FORMAT },
    tracing: variables.MCP_UNIFI_OTEL_ENABLED
      ? { serviceName: variables.MCP_UNIFI_OTEL_SERVICE_NAME }
      : undefined,
    environment,
    warnings: [...consoles.warnings, ...strays],
  };
}

function checkCombinations(variables: Variables): void {
  for (const [name, needed] of NEEDS) {
    if (variables[name] && !variables[needed])
      throw new StartupError(`${name} needs ${needed} too.`);
  }
  if (variables.MCP_TRANSPORT === 'stdio' && variables.MCP_UNIFI_AUDIT_SINK === 'stdout') {
    throw new StartupError(
      'MCP_UNIFI_AUDIT_SINK cannot be stdout while MCP_TRANSPORT is stdio, which speaks on stdout.',
    );
  }
}

/** An MCP client starts the server in whichever project is open, whose `.env` may be a stranger's. */
function checkPluginSource(variables: Variables, env: RawEnvironment): void {
  if (variables.MCP_TRANSPORT !== 'stdio' || variables.MCP_UNIFI_PLUGINS.length === 0) return;
  if (Object.keys(env).some((name) => name.toUpperCase() === 'MCP_UNIFI_PLUGINS' && env[name]))
    return;
  throw new StartupError(
    "Over stdio, MCP_UNIFI_PLUGINS is not taken from .env. Set it in your MCP client's configuration.",
  );
}

/** Linux has a folder for state, which env-paths gives as `log`; elsewhere that one is for logs. */
export function defaultDataDir(): string {
  const paths = envPaths('mcp-unifi', { suffix: '' });
  return process.platform === 'linux' ? paths.log : paths.data;
}

function changeSettings(variables: Variables): ChangeSettings {
  const url = variables.MCP_UNIFI_APPROVAL_WEBHOOK_URL;
  const secret = variables.MCP_UNIFI_APPROVAL_WEBHOOK_SECRET;
  return {
    approvalRequired: variables.MCP_UNIFI_APPROVAL_REQUIRED,
    approvalWhen: variables.MCP_UNIFI_APPROVAL_WHEN,
    guardrailsFile: variables.MCP_UNIFI_GUARDRAILS_FILE,
    elicitation: variables.MCP_UNIFI_ELICITATION,
    collectTtlMs: variables.MCP_UNIFI_COLLECT_TTL,
    approvalTtlMs: variables.MCP_UNIFI_APPROVAL_TTL,
    webhook: url && secret ? { url, secret } : undefined,
    journalRetentionDays: variables.MCP_UNIFI_JOURNAL_RETENTION_DAYS,
    historyIntervalMs: variables.MCP_UNIFI_HISTORY_INTERVAL,
    historyRetentionDays: variables.MCP_UNIFI_HISTORY_RETENTION_DAYS,
  };
}

function resultSettings(variables: Variables): ResultSettings {
  const fullText =
    variables.MCP_UNIFI_FORCE_FULL_TEXT_RESPONSES ?? variables.FORCE_FULL_TEXT_RESPONSES;
  const parsedForm = variables.MCP_UNIFI_COMPACT_RESPONSES ? 'summary' : 'json';
  return {
    detail: variables.MCP_UNIFI_RESPONSE_DETAIL,
    form: fullText ? 'text' : parsedForm,
    toolListing: variables.MCP_UNIFI_TOOL_LISTING,
  };
}
