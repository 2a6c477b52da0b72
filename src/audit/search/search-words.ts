import { uniq } from 'es-toolkit/array';
import { isFields } from '../../common/json.js';
import { parseMac } from '../../common/mac.js';
import { MASKS, NOT_RECORDED } from '../../common/redact.js';
import { searchable } from '../../store/search-text.js';
import type { AuditEntry } from '../entry/audit-entry.js';

/** Enough for the names in a set of 100 calls. */
const MAX_WORDS_LENGTH = 16_384;
/** Longer text is a document, such as a backup. The names in it are in the call's result. */
const MAX_TEXT_LENGTH = 1_000;
const MAX_DEPTH = 64;
/** The fields of a result that say which record it is about. */
const NAMING_FIELD = /(?:^|_)(?:name|hostname|summary|id|mac)$/;

/** The text by which a search finds an entry. The entry is redacted, so a search finds no secret. */
export function wordsOf(entry: AuditEntry): string {
  const texts = new Set<string>();
  const { args, change_id, subject, requested_by, refusal, error, result, tools } = entry;
  const problem = typeof error === 'string' && error.slice(0, MAX_TEXT_LENGTH);
  collect([change_id, subject, requested_by, tools, refusal, problem, args], true, texts);
  collect(result, false, texts);
  // A search reads the controller's own column.
  texts.delete(entry.controller as string);
  return texts.size === 0 ? '' : searchable([...texts].join(' ').slice(0, MAX_WORDS_LENGTH));
}

function collect(value: unknown, wanted: boolean, texts: Set<string>, depth = 0): void {
  if (typeof value === 'string') {
    const isMask = value === NOT_RECORDED || MASKS.includes(value);
    if (wanted && !isMask && value.length <= MAX_TEXT_LENGTH) texts.add(value);
  } else if (depth < MAX_DEPTH && Array.isArray(value)) {
    for (const item of value) collect(item, wanted, texts, depth + 1);
  } else if (depth < MAX_DEPTH && isFields(value)) {
    for (const name in value)
      collect(value[name], wanted || NAMING_FIELD.test(name), texts, depth + 1);
  }
}

/** The words of a search, each with the spellings that count as a match. */
export function termsOf(search: string): string[][] {
  return search
    .split(/\s+/)
    .map((word) => word.replace(/^["'“‘]+|["'”’]+$/g, ''))
    .filter((word) => word !== '')
    .map((word) => uniq([word, parseMac(word) ?? word].map(searchable)));
}
