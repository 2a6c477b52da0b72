import { createSecureContext } from 'node:tls';
import { messageOf, StartupError } from '../common/errors.js';
import type { AuthSettings, HttpSettings, Settings } from './settings.js';
import type { Variables } from './variables.js';

export function loadHttp(variables: Variables): Pick<Settings, 'http' | 'auth'> {
  const auth = loadAuth(variables);
  const host = variables.MCP_HOST ?? (auth.mayBeOpen ? '127.0.0.1' : '0.0.0.0');

  const http: HttpSettings = {
    host,
    port: variables.MCP_PORT,
    allowedOrigins: variables.MCP_UNIFI_ALLOWED_ORIGINS,
    allowedHosts: variables.MCP_UNIFI_ALLOWED_HOSTS,
    publicUrl: variables.MCP_UNIFI_PUBLIC_URL?.replace(/\/+$/, ''),
    tls: loadTls(variables),
  };
  return { http, auth };
}

function loadAuth(variables: Variables): AuthSettings {
  const issuer = variables.MCP_UNIFI_OAUTH_ISSUER;
  const audience = variables.MCP_UNIFI_OAUTH_AUDIENCE;
  const {
    MCP_UNIFI_AUTH_REQUIRED: required,
    MCP_UNIFI_AUTH_TOKENS: tokens,
    MCP_UNIFI_AUTH_TOKEN_FILE: tokenFile,
  } = variables;
  return {
    required,
    mayBeOpen: !required && !/[^\s,]/.test(tokens) && !tokenFile && !issuer,
    tokens,
    tokenFile,
    tokenFileClientId: variables.MCP_UNIFI_CLIENT_ID,
    oauth: issuer ? { issuer, audience, grants: variables.MCP_UNIFI_OAUTH_GRANTS } : undefined,
    rateLimit: variables.MCP_UNIFI_RATE_LIMIT,
  };
}

function loadTls(variables: Variables): HttpSettings['tls'] {
  const { MCP_UNIFI_TLS_CERT_FILE: cert, MCP_UNIFI_TLS_KEY_FILE: key } = variables;
  if (!cert || !key) return undefined;
  try {
    createSecureContext({ cert, key });
  } catch (error) {
    throw new StartupError(
      'MCP_UNIFI_TLS_CERT_FILE and MCP_UNIFI_TLS_KEY_FILE must hold a PEM certificate ' +
        `and its unencrypted key (${messageOf(error)}).`,
    );
  }
  return { cert, key };
}
