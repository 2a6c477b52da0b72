import { flagOf, numberOf } from '../../../index.js';
import { didYouMean } from '../../../internal.js';

/** Text from a spec or backup as the type that the console holds, or most likely would. */
export function typedLike(text: unknown, held: unknown): unknown {
  if (typeof text !== 'string' || typeof held === 'string') return text;
  return flagOf(text) ?? numberOf(text) ?? text;
}

/** A document without the Markdown fence that a chat puts around it. */
export function unfenced(text: string): string {
  const trimmed = text.trim();
  const isFenced = trimmed.startsWith('```') && trimmed.endsWith('```') && trimmed.includes('\n');
  return isFenced ? trimmed.slice(trimmed.indexOf('\n'), -3) : text;
}

/** `Hide SSID` and `hide-ssid` as `hide_ssid`. */
export function plainKey(key: string): string {
  return key
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, '_');
}

/** The sentence for a key or section that is none of the known ones. */
export function unknownName(what: string, typed: string, known: readonly string[]): string {
  const hint = didYouMean(typed, known) || ` Known: ${known.join(', ')}.`;
  return `Unknown ${what} '${typed.slice(0, 100)}'.${hint}`;
}
