import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { union } from 'es-toolkit/array';
import { AuditLog } from '../../audit/audit-log.js';
import { messageOf, ToolError } from '../../common/errors.js';
import { type Fields, mapStrings } from '../../common/json.js';
import { AUDIT_MASK } from '../../common/redact.js';
import { Locks } from '../../store/locks.js';
import { RetentionClock } from '../../store/retention-clock.js';
import { type Caller, Callers } from '../caller.js';
import { excessOver } from '../delegation.js';
import { checkGrants, parseGrants } from '../grants.js';
import { KnownNames } from '../known-names.js';
import { LOCAL_OPERATOR } from '../local-operator.js';
import { formatGrants } from '../parse-grants.js';
import { approveWarnings } from './approve-warnings.js';
import { ConfiguredTokens } from './configured-tokens.js';
import { callerOf, endOf, type IssuedToken, keyOf, stateOf } from './issued-token.js';
import { IssuedTokens } from './issued-tokens.js';
import { graceAfterRotating, oldSecretsOf } from './old-secrets.js';
import { digestOf, hintOf, newSecret, SECRET_PREFIX } from './secret.js';
import { checkedName, timeAfter } from './token-input.js';
import { issuedView, type NewToken, type TokenView } from './token-views.js';
import { TokenRepository } from './token.repository.js';

interface TokenRequest {
  readonly name: string;
  readonly scope: string;
  readonly expires?: string;
}

/** Issues, rotates and revokes tokens, never beyond what the one who asks holds. */
@Injectable()
export class TokenAdmin {
  constructor(
    private readonly repository: TokenRepository,
    private readonly issued: IssuedTokens,
    private readonly configured: ConfiguredTokens,
    private readonly callers: Callers,
    private readonly names: KnownNames,
    private readonly locks: Locks,
    private readonly audit: AuditLog,
    private readonly clock: RetentionClock,
  ) {}

  create(by: Caller, { name: typed, scope, expires }: TokenRequest): Promise<NewToken> {
    return this.change('token.create', by, { name: typed, scope, expires }, async () => {
      const name = checkedName(typed);
      const grants = parseGrants(scope);
      if (grants.every((grant) => grant.deny)) {
        throw new ToolError(
          'invalid',
          'The scope allows nothing. Give a grant such as network.read.',
        );
      }
      this.assertHolds(by, scope);
      const namesController = grants.some(({ controller }) => controller !== undefined);
      const known = namesController ? await this.names.current() : this.names.known();
      const warnings = [...checkGrants(grants, known), ...approveWarnings(grants, known)];
      const expiry = timeAfter(expires, 'expires');
      if (expires !== undefined && expiry === null) {
        throw new ToolError('invalid', "'expires' cannot be zero. Leave it out for no expiry.");
      }
      await this.assertFree(name);
      const limit = await this.expiryOf(by);
      const secret = newSecret();
      const token: IssuedToken = {
        folded_name: name.toLowerCase(),
        id: randomUUID(),
        name,
        scope: formatGrants(grants),
        parties: partiesWith([`client:${name}`], by),
        hint: hintOf(secret),
        digest: digestOf(secret),
        old_digest: null,
        grace_ends_at: null,
        created_at: new Date().toISOString(),
        created_by: by.subject ?? by.clientId,
        expires_at: endOf(expiry) < endOf(limit) ? expiry : limit,
        last_used_at: null,
        revoked_at: null,
      };
      if (token.expires_at !== expiry) warnings.push('It expires when your own token does.');
      await this.repository.save(token);
      return { ...issuedView(token), token: secret, warnings };
    });
  }

  rotate(by: Caller, name: string, grace?: string): Promise<NewToken> {
    return this.change('token.rotate', by, { name, grace }, async () => {
      const old = await this.managed(by, name);
      if (stateOf(old) !== 'active') {
        throw new ToolError(
          'conflict',
          `'${old.name}' is ${stateOf(old)}. Create it again instead.`,
        );
      }
      if (endOf(old.expires_at) > endOf(await this.expiryOf(by))) {
        throw new ToolError('forbidden', `'${old.name}' outlives your own token.`);
      }
      const secret = newSecret();
      const token: IssuedToken = {
        ...old,
        parties: partiesWith(callerOf(old).parties, by),
        hint: hintOf(secret),
        digest: digestOf(secret),
        ...graceAfterRotating(old, timeAfter(grace, 'grace')),
      };
      await this.repository.save(token);
      const warnings = oldSecretsOf(token)
        .slice(1)
        .map(({ endsAt }) => `A secret from an earlier rotation works until ${endsAt}.`);
      return { ...issuedView(token), grace_ends_at: token.grace_ends_at, token: secret, warnings };
    });
  }

  revoke(by: Caller, name: string): Promise<TokenView> {
    return this.change('token.revoke', by, { name }, async () => {
      const old = await this.managed(by, name);
      const revokedAt = old.revoked_at ?? new Date().toISOString();
      const token = { ...old, revoked_at: revokedAt, old_digest: null, grace_ends_at: null };
      await this.repository.save(token);
      return issuedView(token);
    });
  }

  /** Forgets revoked and expired tokens. Local only: it lets a server start with auth off again. */
  prune(): Promise<TokenView[]> {
    return this.change('token.prune', LOCAL_OPERATOR, {}, async () => {
      const now = (await this.clock.daysAgo(0)).getTime();
      const dead = (await this.repository.all()).filter(
        (token) => stateOf(token, now) !== 'active',
      );
      for (const { id } of dead) await this.repository.remove(id);
      return dead.map((token) => issuedView(token));
    });
  }

  /** Runs one change at a time across processes, and audits it whether or not it is made. */
  private async change<T>(
    tool: string,
    by: Caller,
    args: Fields,
    work: () => Promise<T>,
  ): Promise<T> {
    const startedAt = performance.now();
    const shown = this.withoutSecrets(args);
    const record = (outcome: {
      success: boolean;
      result?: T;
      error?: string;
      deniedBy?: 'scope';
    }): Promise<void> => {
      const { clientId, subject } = by;
      const latencyMs = performance.now() - startedAt;
      const event = { tool, controller: null, clientId, subject, latencyMs, ...outcome };
      return this.audit.record({ ...event, args: shown }, { sync: true });
    };
    await this.audit.assertWritable();
    let result: T;
    try {
      result = await this.locks.withLock('tokens', async () => {
        // The request may have waited, for its body or this lock, past its own revocation.
        if (await this.callers.current(by)) return work();
        throw new ToolError('forbidden', 'Your token is no longer valid.');
      });
    } catch (error) {
      const refused = error instanceof ToolError && error.kind === 'forbidden';
      await record({
        success: false,
        error: messageOf(error),
        deniedBy: refused ? 'scope' : undefined,
      });
      throw error;
    }
    await this.issued.announce();
    await record({ success: true, result });
    return result;
  }

  /** A command is easily given the secret in place of the name. */
  private withoutSecrets(args: Fields): Fields {
    return mapStrings(args, (text) =>
      text.includes(SECRET_PREFIX) || this.configured.find(digestOf(text)) ? AUDIT_MASK : text,
    );
  }

  private async managed(by: Caller, name: string): Promise<IssuedToken> {
    const token = await this.repository.named(name.trim());
    if (token === undefined) {
      throw this.configured.hasName(name.trim())
        ? new ToolError(
            'conflict',
            `'${name}' is set in MCP_UNIFI_AUTH_TOKENS or the token file. Change it there.`,
          )
        : new ToolError('not_found', 'There is no token of that name.');
    }
    this.assertHolds(by, token.scope);
    return token;
  }

  private assertHolds(by: Caller, scope: string): void {
    const excess = excessOver(by.grants, parseGrants(scope), this.names.known().tools);
    if (excess !== undefined) throw new ToolError('forbidden', `Refused: ${excess}.`);
  }

  private async assertFree(name: string): Promise<void> {
    const earlier = await this.repository.named(name);
    if (this.configured.hasName(name) || (earlier && stateOf(earlier) === 'active')) {
      throw new ToolError('conflict', `There is already a token named '${name}'.`);
    }
  }

  /** A token that expires hands out none that lasts longer. */
  private async expiryOf(by: Caller): Promise<string | null> {
    const own = await this.repository.named(by.clientId ?? '');
    return own !== undefined && keyOf(own) === by.key ? own.expires_at : null;
  }
}

/**
 * Whoever saw a secret counts as its client. The local operator is no client, and is left out so
 * that tokens made at the terminal can approve each other's changes.
 */
function partiesWith(parties: readonly string[], by: Caller): string {
  return JSON.stringify(by.key === LOCAL_OPERATOR.key ? parties : union(parties, by.parties));
}
