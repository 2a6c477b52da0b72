import { chunk, uniq } from 'es-toolkit/array';
import pLimit from 'p-limit';
import { within } from '../../common/async/deadline.js';
import { ToolError } from '../../common/errors.js';
import type { Fields } from '../../common/json.js';
import type { CloudSettings } from '../../config/settings.js';
import type { FleetConsole } from '../../unifi/fleet/fleet-console.js';

const AT_ONCE = 4;
/** Below the minute after which MCP clients give up. */
const DEADLINE_MS = 45_000;

interface Gathered {
  readonly rows: Fields[];
  /** A sentence for each thing that is missing. */
  readonly gaps: string[];
}

export function accountsOf(items: readonly { console: FleetConsole }[]): CloudSettings[] {
  return uniq(items.map(({ console }) => console.account));
}

/** Groups of at most `size`, each within one account. */
export function batchesOf<T extends { console: FleetConsole }>(
  items: readonly T[],
  size: number,
): { account: CloudSettings; batch: T[] }[] {
  return accountsOf(items).flatMap((account) => {
    const own = items.filter(({ console }) => console.account === account);
    return chunk(own, size).map((batch) => ({ account, batch }));
  });
}

/** Joins the rows of several requests to the cloud. Throws if every one of them fails. */
export async function gather<T>(
  parts: readonly T[],
  read: (part: T) => Promise<Fields[]>,
  gapOf: (part: T, error: ToolError) => string,
): Promise<Gathered> {
  const limit = pLimit(AT_ONCE);
  const errors: ToolError[] = [];
  const gaps: string[] = [];
  const answers = parts.map((part) =>
    within(DEADLINE_MS, 'The cloud', limit(read, part)).catch((error: unknown) => {
      if (!(error instanceof ToolError)) throw error;
      errors.push(error);
      gaps.push(gapOf(part, error));
      return [];
    }),
  );
  const rows = (await Promise.all(answers).finally(() => limit.clearQueue())).flat();
  const [first] = errors;
  if (first && errors.length === parts.length) throw first;
  return { rows, gaps: uniq(gaps) };
}

/** A bare list if nothing is missing and there is nothing to add. */
export function resultOf(
  rows: Fields[],
  gaps: readonly (string | undefined)[],
  about?: Fields,
): Fields[] | Fields {
  const missing = uniq(gaps.filter((gap) => gap !== undefined));
  if (missing.length > 0) return { result: rows, ...about, complete: false, gaps: missing };
  return about ? { result: rows, ...about } : rows;
}
