import type { RefusalCause } from '../../../src/audit/audit-event';
import { titleOf } from '../../../src/changes/show/outcome';
import { withCurlyQuotes } from '../../../src/common/text/name-text';
import { plainError } from '../../../src/common/text/plain-error';
import type { FoundEntry } from '../api/audit';
import { textOf } from '../format';

const TOKEN_VERBS = new Map([
  ['token.create', 'Issue'],
  ['token.rotate', 'Rotate'],
  ['token.revoke', 'Revoke'],
]);

/** What a write does, such as "Delete Wi-Fi 'Guest'". Empty for any other call. */
export function summaryOf({ summary, tool, args, error, abridged }: FoundEntry): string {
  if (summary) return titleOf(summary);
  const verb = TOKEN_VERBS.get(textOf(tool));
  if (verb === undefined || error || abridged) return '';
  const { name, scope } = args as { name?: string; scope?: string };
  return `${verb} the token '${name}'${scope ? ` with the scope ${scope}` : ''}`;
}

/** The summary as the other views word it. An export keeps the journal's own text. */
export const shownSummaryOf = (entry: FoundEntry): string =>
  entry.title ?? withCurlyQuotes(summaryOf(entry));

/** Why a call was refused, which its client was not told. Empty if the entry does not say. */
export function refusalOf(entry: FoundEntry): string {
  const refusal = entry.refusal as RefusalCause | undefined;
  switch (refusal?.cause) {
    case 'unknown_tool': {
      const name = refusal.tool === entry.tool ? 'this name' : `the name ${refusal.tool}`;
      return `No tool here has ${name}.${refusal.nearest ? ` The nearest is ${refusal.nearest}.` : ''}`;
    }
    case 'no_grant':
      return `The client lacks a grant such as ${refusal.grant}.`;
    case 'denial':
      return `The client's denial ${refusal.grant} forbids ${refusal.tool}.`;
    default:
      return '';
  }
}

/** The one line that a row has room for. */
export function gistOf(entry: FoundEntry): string {
  return (
    refusalOf(entry) ||
    shownSummaryOf(entry) ||
    (entry.error ? plainError(textOf(entry.error)) : '')
  );
}
