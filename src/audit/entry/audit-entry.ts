import { type Fields, isFields } from '../../common/json.js';

export const OUTCOMES = ['success', 'error', 'refused'] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** A line of a log, parsed. Nothing about it is certain: it may be old, foreign or edited. */
export type AuditEntry = Fields;

const STRING_OR_NON_FINITE = /("[^"\\]*(?:\\.[^"\\]*)*"?)|NaN|-?Infinity/g;

/** Undefined unless the line holds a JSON object. Python's bare NaN and Infinity become null. */
export function parseEntry(line: string): AuditEntry | undefined {
  const text = line.trim();
  return parseObject(() => text) ?? parseObject(() => withoutNonFinite(text));
}

export function outcomeOf(entry: AuditEntry): Outcome {
  if (typeof entry.denied_by === 'string') return 'refused';
  // The Python server logs a call that returned an error envelope as a success.
  const { result } = entry;
  const envelope = isFields(result) && Boolean(result.error) && 'stub_mode' in result;
  return entry.success === true && !envelope ? 'success' : 'error';
}

/** The entry's time in one spelling, so that times compare as text. */
export function timeOf({ ts }: AuditEntry): string | undefined {
  if (typeof ts !== 'string') return undefined;
  if (/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/.test(ts)) return ts;
  const time = new Date(ts);
  return Number.isNaN(time.getTime()) ? undefined : time.toISOString();
}

function withoutNonFinite(text: string): string {
  return text.replace(STRING_OR_NON_FINITE, (_, string?: string) => string ?? 'null');
}

function parseObject(text: () => string): Fields | undefined {
  try {
    const value: unknown = JSON.parse(text());
    return isFields(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
