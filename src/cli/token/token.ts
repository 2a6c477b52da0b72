import { omitBy } from 'es-toolkit/object';
import { isNil } from 'es-toolkit/predicate';
import { LOCAL_OPERATOR } from '../../auth/local-operator.js';
import { TokenAdmin } from '../../auth/tokens/token-admin.js';
import { TokenDirectory } from '../../auth/tokens/token-directory.js';
import type { NewToken } from '../../auth/tokens/token-views.js';
import { withLocalApp } from '../local-app.js';
import type { OutputOptions } from '../options.js';
import { print, printJson, printLine } from '../print.js';
import { CommandError } from '../run-command.js';

export interface CreateOptions extends OutputOptions {
  readonly scope: string;
  readonly expires?: string;
}

export interface RotateOptions extends OutputOptions {
  readonly grace?: string;
}

export interface ExplainOptions extends OutputOptions {
  readonly scope?: string;
}

const COLUMNS = [
  'client_id',
  'source',
  'state',
  'scope',
  'expires_at',
  'last_used_at',
  'created_by',
];

export async function createToken(
  name: string,
  { scope, expires, json }: CreateOptions,
): Promise<void> {
  const created = await withAdmin((admin) =>
    admin.create(LOCAL_OPERATOR, { name, scope, expires }),
  );
  if (json) printJson(created);
  else printSecret(created);
}

export async function rotateToken(name: string, { grace, json }: RotateOptions): Promise<void> {
  const rotated = await withAdmin((admin) => admin.rotate(LOCAL_OPERATOR, name, grace));
  if (json) return printJson(rotated);
  printSecret(rotated);
  printLine(
    rotated.grace_ends_at
      ? `The old secret works until ${rotated.grace_ends_at}.`
      : 'The old secret no longer works.',
  );
}

export async function revokeToken(name: string, { json }: OutputOptions): Promise<void> {
  const revoked = await withAdmin((admin) => admin.revoke(LOCAL_OPERATOR, name));
  if (json) printJson(revoked);
  else printLine(`Revoked '${revoked.client_id}'.`);
}

export async function pruneTokens(options: OutputOptions): Promise<void> {
  print(await withAdmin((admin) => admin.prune()), options, COLUMNS);
}

export async function listTokens(options: OutputOptions): Promise<void> {
  const tokens = await withLocalApp((app) => app.get(TokenDirectory).list());
  print(tokens, options, tokens.some((token) => token.problem) ? [...COLUMNS, 'problem'] : COLUMNS);
}

export async function explainToken(
  name: string | undefined,
  options: ExplainOptions,
): Promise<void> {
  const { scope } = options;
  if ((name === undefined) === (scope === undefined)) {
    throw new CommandError("Give either a client's name or --scope.", 2);
  }
  const explanation = await withLocalApp(async (app) => {
    const directory = app.get(TokenDirectory);
    return name === undefined
      ? directory.explainScope(LOCAL_OPERATOR, scope ?? '')
      : directory.explainClient(LOCAL_OPERATOR, name);
  });
  const isBlank = (value: unknown): boolean =>
    isNil(value) || (Array.isArray(value) && value.length === 0);
  print(options.json ? explanation : omitBy({ ...explanation }, isBlank), options);
}

function withAdmin<T>(work: (admin: TokenAdmin) => Promise<T>): Promise<T> {
  return withLocalApp((app) => work(app.get(TokenAdmin)));
}

function printSecret({ client_id, scope, expires_at, token, warnings }: NewToken): void {
  print({ client_id, scope, expires_at: expires_at ?? 'never', token }, {});
  printLine();
  for (const warning of warnings) printLine(`Warning: ${warning}`);
  printLine('Copy the token now. It is not shown again.');
}
