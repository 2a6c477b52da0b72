import { Injectable, Logger } from '@nestjs/common';
import { within } from '../../common/async/deadline.js';
import { messageOf, ToolError } from '../../common/errors.js';
import { Broadcast } from '../../store/broadcast.js';
import type { Caller } from '../caller.js';
import { checkGrants, parseGrants } from '../grants.js';
import { KnownNames } from '../known-names.js';
import { callerOf, endOf, type IssuedToken } from './issued-token.js';
import { oldSecretsOf } from './old-secrets.js';
import { TokenUsage } from './token-usage.js';
import { TokenRepository } from './token.repository.js';

const TOPIC = 'tokens';
/** An older copy is renewed in the background, so that a busy server never waits for it. */
const RENEW_MS = 300;
/** An older copy is not believed. This bounds how long a revoked token can work. */
const TRUST_MS = 750;
/** How often an unknown token, which may have just been issued, can cause a read. */
const MISS_MS = 25;
const READ_TIMEOUT_MS = 3000;

interface Secret {
  readonly id: string;
  readonly caller: Caller;
  readonly until: number;
}

/** A recent copy of the issued tokens, which other processes and replicas may change. */
@Injectable()
export class IssuedTokens {
  /** Stays true after the last one is revoked. */
  everIssued = false;
  private readonly logger = new Logger(IssuedTokens.name);
  private byDigest = new Map<string, Secret>();
  /** Each token's newest secret. */
  private newest = new Map<string, Secret>();
  private readonly suspended = new Set<string>();
  private readAt = -Infinity;
  private changedAt = -Infinity;
  private reading?: Promise<void>;
  private failing = false;

  constructor(
    private readonly repository: TokenRepository,
    private readonly usage: TokenUsage,
    private readonly names: KnownNames,
    private readonly broadcast: Broadcast,
  ) {
    broadcast.subscribe(TOPIC, () => this.distrust());
  }

  async find(digest: string): Promise<Caller | undefined> {
    await this.refresh(this.byDigest.has(digest) ? TRUST_MS : MISS_MS);
    const secret = this.byDigest.get(digest);
    const now = Date.now();
    if (secret === undefined || secret.until <= now) return undefined;
    this.usage.note(secret.id, now);
    return secret.caller;
  }

  async active(): Promise<Caller[]> {
    await this.refresh(0);
    return [...this.newest.values()]
      .filter((secret) => secret.until > Date.now())
      .map((secret) => secret.caller);
  }

  /** Tells this process and the other replicas that the table has changed. */
  announce(): Promise<void> {
    this.distrust();
    return this.broadcast.publish(TOPIC, 'changed');
  }

  /** Rejects, and so fails closed, if no copy that recent can be had. */
  async refresh(maxAgeMs = TRUST_MS): Promise<void> {
    this.broadcast.poll(TOPIC);
    const now = performance.now();
    const oldest = Math.max(now - maxAgeMs, this.changedAt);
    while (this.readAt < oldest) await this.read();
    if (now - this.readAt > RENEW_MS) this.read().catch(() => undefined);
  }

  /** A denial whose tool or controller has gone, perhaps by a rename, no longer protects it. */
  suspensionOf(token: IssuedToken): string | undefined {
    if (!token.scope.includes('!')) return undefined;
    const denials = parseGrants(token.scope).filter((grant) => grant.deny);
    try {
      if (denials.length > 0) checkGrants(denials, this.names.known());
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  }

  private distrust(): void {
    this.changedAt = performance.now();
  }

  private read(): Promise<void> {
    return (this.reading ??= this.readTable().finally(() => (this.reading = undefined)));
  }

  private async readTable(): Promise<void> {
    const startedAt = performance.now();
    try {
      this.index(await within(READ_TIMEOUT_MS, 'The database', this.repository.all()));
      this.readAt = startedAt;
      this.failing = false;
    } catch (error) {
      if (!this.failing)
        this.logger.error(`Issued tokens are refused for now: ${messageOf(error)}`);
      this.failing = true;
      throw new ToolError('unavailable', 'Tokens cannot be checked now. Try again shortly.');
    }
  }

  private index(tokens: readonly IssuedToken[]): void {
    const earlier = this.newest;
    this.everIssued ||= tokens.length > 0;
    this.byDigest = new Map();
    this.newest = new Map();
    for (const token of tokens) {
      if (token.revoked_at !== null) continue;
      if (!this.admits(token)) continue;
      // Listings are cached by the caller object, so it is kept until the token is rotated.
      const caller = earlier.get(token.digest)?.caller ?? callerOf(token);
      const secret = { id: token.id, caller, until: endOf(token.expires_at) };
      this.newest.set(token.digest, secret);
      this.byDigest.set(token.digest, secret);
      for (const { digest, endsAt } of oldSecretsOf(token)) {
        this.byDigest.set(digest, { ...secret, until: Math.min(secret.until, endOf(endsAt)) });
      }
    }
  }

  private admits(token: IssuedToken): boolean {
    const suspension = this.suspensionOf(token);
    if (suspension === undefined) return true;
    if (!this.suspended.has(token.id)) {
      this.logger.warn(`The token '${token.name}' is suspended. ${suspension}`);
    }
    this.suspended.add(token.id);
    return false;
  }
}
