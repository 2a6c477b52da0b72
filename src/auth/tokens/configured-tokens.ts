import { Injectable, Logger } from '@nestjs/common';
import { isEqual } from 'es-toolkit/predicate';
import { attempt } from 'es-toolkit/util';
import { Settings } from '../../config/settings.js';
import type { Caller } from '../caller.js';
import { checkGrants } from '../grants.js';
import { KnownNames } from '../known-names.js';
import { digestOf } from './secret.js';
import { parseTokenEntries, type TokenEntry } from './token-entries.js';
import { readTokenFile } from './token-file.js';

interface TokenSet {
  readonly byDigest: ReadonlyMap<string, Caller>;
  readonly byName: ReadonlyMap<string, Caller>;
  readonly foldedNames: ReadonlySet<string>;
  readonly warnings: readonly string[];
}

/** The tokens of the environment and the token file. Nothing is read until someone asks. */
@Injectable()
export class ConfiguredTokens {
  private readonly logger = new Logger(ConfiguredTokens.name);
  private loaded?: TokenSet;
  private usable?: { from: TokenSet; controllers: readonly string[]; tokens: TokenSet };

  constructor(
    private readonly settings: Settings,
    private readonly names: KnownNames,
  ) {}

  get callers(): ReadonlyMap<string, Caller> {
    return this.current.byName;
  }

  find(digest: string): Caller | undefined {
    return this.current.byDigest.get(digest);
  }

  /** In any letter case, so that no other client can pass for this one in a log. */
  hasName(name: string): boolean {
    return this.current.foldedNames.has(name.toLowerCase());
  }

  /** Replaces the set, or throws and keeps it. Returns the clients that differ from before. */
  load(file: string | undefined): string[] {
    const before = this.loaded?.byDigest ?? new Map<string, Caller>();
    const { byDigest, warnings } = (this.loaded = this.parse(file));
    for (const warning of warnings) this.logger.warn(warning);
    const differing = [...before, ...byDigest]
      .filter(([digest]) => before.get(digest) !== byDigest.get(digest))
      .map(([, caller]) => String(caller.clientId));
    return [...new Set(differing)];
  }

  private get current(): TokenSet {
    const from = (this.loaded ??= this.parse(readTokenFile(this.settings.auth.tokenFile)));
    const controllers = this.names.controllers();
    if (this.usable?.from !== from || this.usable.controllers !== controllers)
      this.usable = { from, controllers, tokens: this.withoutSuspended(from) };
    return this.usable.tokens;
  }

  /** A denial whose site has gone would not protect one that is made in its place. */
  private withoutSuspended(tokens: TokenSet): TokenSet {
    const suspended = [...tokens.byName.values()].filter(({ clientId, grants }) => {
      const denials = grants.filter(({ deny }) => deny);
      const [error] = attempt(() => denials.length > 0 && checkGrants(denials, this.names.known()));
      if (error)
        this.logger.error(
          `The token of ${clientId} is suspended: it is denied a site that is not listed.`,
        );
      return error !== null;
    });
    const rest = (callers: TokenSet['byName']): TokenSet['byName'] =>
      new Map([...callers].filter(([, caller]) => !suspended.includes(caller)));
    return { ...tokens, byDigest: rest(tokens.byDigest), byName: rest(tokens.byName) };
  }

  private parse(file: string | undefined): TokenSet {
    const { tokens: inline, tokenFileClientId: fileClientId } = this.settings.auth;
    const known = this.names.known();
    const entries = parseTokenEntries({ inline, file, fileClientId }, known);
    const clients = entries.map((entry) => ({ ...entry, caller: this.callerFor(entry) }));
    return {
      byDigest: new Map(clients.map(({ secret, caller }) => [digestOf(secret), caller])),
      byName: new Map(clients.map(({ name, caller }) => [name, caller])),
      foldedNames: new Set(entries.map(({ name }) => name.toLowerCase())),
      warnings: entries.flatMap((entry) => entry.warnings),
    };
  }

  private callerFor({ name, grants }: TokenEntry): Caller {
    const earlier = this.loaded?.byName.get(name);
    if (earlier !== undefined && isEqual(earlier.grants, grants)) return earlier;
    return { clientId: name, grants, key: `configured:${name}`, parties: [`client:${name}`] };
  }
}
