import { Injectable } from '@nestjs/common';
import { ToolError } from '../../common/errors.js';
import { didYouMean } from '../../common/suggest.js';
import type { Caller, ToolIdentity } from '../caller.js';
import { excessOver } from '../delegation.js';
import { allows, checkGrants, holdsRole, parseGrants, type Role } from '../grants.js';
import { KnownNames } from '../known-names.js';
import { formatGrants } from '../parse-grants.js';
import { ConfiguredTokens } from './configured-tokens.js';
import { IssuedTokens } from './issued-tokens.js';
import { TokenUsage } from './token-usage.js';
import { configuredView, issuedView, type TokenView } from './token-views.js';
import { TokenRepository } from './token.repository.js';

export interface Explanation {
  readonly scope: string;
  readonly roles: readonly Role[];
  readonly tools: readonly (ToolIdentity & { readonly controllers: readonly string[] })[];
  readonly warnings: readonly string[];
  /** Why the one who asks could not issue this scope; null if they could. */
  readonly excess: string | null;
}

/** Says which tokens there are and what they allow. */
@Injectable()
export class TokenDirectory {
  constructor(
    private readonly configured: ConfiguredTokens,
    private readonly issued: IssuedTokens,
    private readonly repository: TokenRepository,
    private readonly usage: TokenUsage,
    private readonly names: KnownNames,
  ) {}

  async list(): Promise<TokenView[]> {
    await this.usage.flush();
    const issued = (await this.repository.all()).map((token) => {
      const problem = this.configured.hasName(token.name)
        ? 'A configured token has the same name.'
        : this.issued.suspensionOf(token);
      return issuedView(token, problem);
    });
    return [...[...this.configured.callers.values()].map(configuredView), ...issued];
  }

  async explainClient(asker: Caller, name: string): Promise<TokenView & Explanation> {
    const tokens = await this.list();
    const token =
      tokens.find(({ client_id }) => client_id === name) ??
      tokens.find(({ client_id }) => client_id.toLowerCase() === name.trim().toLowerCase());
    if (token === undefined) {
      const hint = didYouMean(
        name,
        tokens.map(({ client_id }) => client_id),
      );
      throw new ToolError('not_found', `There is no token of that name.${hint}`);
    }
    const explanation = this.explain(asker, token.state === 'active' ? token.scope : '', []);
    return { ...explanation, ...token };
  }

  explainScope(asker: Caller, scope: string): Explanation {
    return this.explain(asker, scope, checkGrants(parseGrants(scope), this.names.known()));
  }

  private explain(asker: Caller, scope: string, warnings: readonly string[]): Explanation {
    const known = this.names.known();
    const holder = { grants: parseGrants(scope) };
    const tools = known.tools
      .filter(({ name }) => !known.disabledTools?.includes(name))
      .map((tool) => ({
        name: tool.name,
        module: tool.module,
        effect: tool.effect,
        controllers: known.controllers.filter((controller) => allows(holder, tool, controller)),
      }))
      .filter(({ controllers }) => controllers.length > 0);
    return {
      scope: formatGrants(holder.grants),
      roles: (['admin', 'approve'] as const).filter((role) => holdsRole(holder, role)),
      tools,
      warnings,
      excess: excessOver(asker.grants, holder.grants, known.tools) ?? null,
    };
  }
}
