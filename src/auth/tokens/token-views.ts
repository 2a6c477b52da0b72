import type { Caller } from '../caller.js';
import { formatGrants } from '../parse-grants.js';
import { type IssuedToken, stateOf } from './issued-token.js';
import { oldSecretsOf } from './old-secrets.js';

/** A token as it is shown. It holds neither secret nor digest. */
export interface TokenView {
  readonly client_id: string;
  readonly source: 'issued' | 'configured';
  readonly state: 'active' | 'expired' | 'revoked' | 'suspended';
  readonly scope: string;
  /** Why it is suspended. */
  readonly problem?: string;
  /** How the secret begins. */
  readonly hint?: string;
  readonly created_at?: string;
  /** Null for the local operator. */
  readonly created_by?: string | null;
  readonly expires_at?: string | null;
  readonly revoked_at?: string | null;
  readonly last_used_at?: string | null;
  /** Until when a secret from before a rotation still works. */
  readonly grace_ends_at?: string | null;
}

/** The only time that the secret is shown. */
export interface NewToken extends TokenView {
  readonly token: string;
  readonly warnings: readonly string[];
}

export function issuedView(token: IssuedToken, problem?: string): TokenView {
  const state = stateOf(token);
  const graceEnds = oldSecretsOf(token).map(({ endsAt }) => endsAt);
  return {
    client_id: token.name,
    source: 'issued',
    state,
    ...(state === 'active' && problem !== undefined && { state: 'suspended', problem }),
    scope: token.scope,
    hint: token.hint,
    created_at: token.created_at,
    created_by: token.created_by,
    expires_at: token.expires_at,
    revoked_at: token.revoked_at,
    last_used_at: token.last_used_at,
    grace_ends_at: graceEnds.toSorted().at(-1) ?? null,
  };
}

export function configuredView({ clientId, grants }: Caller): TokenView {
  return {
    client_id: String(clientId),
    source: 'configured',
    state: 'active',
    scope: formatGrants(grants),
  };
}
