import { escapeRegExp } from 'es-toolkit/string';
import { quoted } from '../../../common/text/name-text.js';
import { printable } from '../../../common/text/printable.js';

/** A tool's summary, with these names in quotes that they cannot close. */
export function requoted(summary: string, names: readonly string[]): string {
  const present = names.filter((name) => summary.includes(`'${name}'`));
  if (present.length === 0) return printable(summary);
  // Longest first, since one name may hold another.
  const choices = present.toSorted((a, b) => b.length - a.length).map(escapeRegExp);
  const pattern = new RegExp(`'(${choices.join('|')})'`, 'g');
  return printable(summary.replace(pattern, (_, name: string) => quoted(name)));
}
