import { Injectable } from '@nestjs/common';
import { ToolError } from '../../common/errors.js';
import { didYouMean } from '../../common/text/suggest.js';
import { Settings } from '../../config/settings.js';
import type { Caller, ToolIdentity } from '../caller.js';
import { excessOver } from '../delegation.js';
import { allows, checkGrants, holdsRole, parseGrants, type Role } from '../grants.js';
import { KnownNames } from '../known-names.js';
import { type ListedName, ListedTools } from '../listed-tools.js';
import { formatGrants } from '../parse-grants.js';
import { allowsWrites, approveWarnings } from './approve-warnings.js';
import { ConfiguredTokens } from './configured-tokens.js';
import { IssuedTokens } from './issued-tokens.js';
import { TokenUsage } from './token-usage.js';
import { configuredView, issuedView, type TokenView } from './token-views.js';
import { TokenRepository } from './token.repository.js';

const READ_ONLY =
  'This server is read-only (MCP_UNIFI_READONLY). The scope also allows changes, which work once that is switched off.';

export interface Explanation {
  readonly scope: string;
  readonly roles: readonly Role[];
  readonly tools: readonly (ToolIdentity & { readonly controllers: readonly string[] })[];
  /** Those of no module, such as `undo_change`, which come with the others. */
  readonly shared_tools: readonly ListedName[];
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
    private readonly listed: ListedTools,
    private readonly settings: Settings,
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
    const listed = this.listed.of({ ...asker, ...holder });
    const listedNames = new Set(listed.map(({ name }) => name));
    const tools = known.tools
      .filter(({ name }) => listedNames.has(name))
      .map((tool) => ({
        name: tool.name,
        module: tool.module,
        effect: tool.effect,
        controllers: known.controllers.filter((controller) => allows(holder, tool, controller)),
      }));
    return {
      scope: formatGrants(holder.grants),
      roles: (['admin', 'approve'] as const).filter((role) => holdsRole(holder, role)),
      tools,
      shared_tools: listed
        .filter(({ module }) => module === undefined)
        .map(({ name, effect }) => ({ name, effect })),
      warnings: [
        ...warnings,
        ...approveWarnings(holder.grants, known),
        ...(this.settings.readonly && allowsWrites(holder.grants, known) ? [READ_ONLY] : []),
      ],
      excess: excessOver(asker.grants, holder.grants, known.tools) ?? null,
    };
  }
}
