import { Logger } from '@nestjs/common';
import { createRemoteJWKSet, errors, type JWTVerifyGetKey } from 'jose';
import { messageOf, ToolError } from '../../common/errors.js';
import { isFields, textOf } from '../../common/json.js';

const TIMEOUT_MS = 5000;
/** The least time between two fetches, however many unknown keys strangers present. */
const COOLDOWN_MS = 1000;
export const KEY_MAX_AGE_MS = 10 * 60_000;

/** The authorization server: where its keys are is discovered on first need. */
export class Issuer {
  /** As the issuer spells it, once discovered; operators add or drop the final slash. */
  identifier: string;
  private readonly logger = new Logger(Issuer.name);
  private readonly base: string;
  private keys?: Promise<JWTVerifyGetKey>;
  private failedAt = -Infinity;

  constructor(configured: string) {
    this.identifier = configured;
    this.base = configured.replace(/\/$/, '');
    if (!this.base.startsWith('https:')) {
      this.logger.warn(
        'MCP_UNIFI_OAUTH_ISSUER is not HTTPS: anyone on the way could swap its keys.',
      );
    }
  }

  get spellings(): string[] {
    return [this.base, `${this.base}/`];
  }

  readonly keyFor: JWTVerifyGetKey = async (header, token) => {
    try {
      const keys = await this.discovered();
      return await keys(header, token);
    } catch (error) {
      if (isTokensFault(error)) throw error;
      if (!this.resting()) this.fail(error);
      throw new ToolError(
        'unavailable',
        'The identity provider cannot be reached. Try again shortly.',
      );
    }
  };

  /** Never rejects: an issuer that is away at start-up is asked again when a token comes. */
  async warmUp(): Promise<void> {
    await this.discovered().catch((error) => this.resting() || this.fail(error));
  }

  private resting(): boolean {
    return performance.now() - this.failedAt < COOLDOWN_MS;
  }

  private fail(error: unknown): void {
    this.failedAt = performance.now();
    const cause = error instanceof Error && error.cause !== undefined ? error.cause : error;
    this.logger.error(`No keys from MCP_UNIFI_OAUTH_ISSUER (${this.base}): ${messageOf(cause)}`);
  }

  private discovered(): Promise<JWTVerifyGetKey> {
    if (this.keys === undefined && this.resting()) return Promise.reject(new Error('resting'));
    return (this.keys ??= this.discover().catch((error: unknown) => {
      this.keys = undefined;
      throw error;
    }));
  }

  private async discover(): Promise<JWTVerifyGetKey> {
    const { origin, protocol } = new URL(this.base);
    const path = this.base.slice(origin.length);
    for (const url of [
      `${this.base}/.well-known/openid-configuration`,
      `${origin}/.well-known/oauth-authorization-server${path}`,
    ]) {
      const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
      const metadata: unknown = await response.json().catch(() => undefined);
      if (!response.ok || !isFields(metadata)) continue;
      const issuer = textOf(metadata.issuer);
      if (!this.spellings.includes(issuer)) {
        throw new Error(`it calls itself ${JSON.stringify(issuer)}`);
      }
      const keysUrl = new URL(textOf(metadata.jwks_uri));
      if (!['https:', protocol].includes(keysUrl.protocol))
        throw new Error('jwks_uri is not HTTPS');
      this.identifier = issuer;
      return createRemoteJWKSet(keysUrl, {
        timeoutDuration: TIMEOUT_MS,
        cooldownDuration: COOLDOWN_MS,
        cacheMaxAge: KEY_MAX_AGE_MS,
      });
    }
    throw new Error('it publishes neither OpenID nor OAuth server metadata');
  }
}

function isTokensFault(error: unknown): boolean {
  return (
    error instanceof errors.JWKSNoMatchingKey ||
    error instanceof errors.JWKSMultipleMatchingKeys ||
    error instanceof errors.JOSENotSupported
  );
}
