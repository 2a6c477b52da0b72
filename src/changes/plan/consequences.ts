import { uniq, uniqBy } from 'es-toolkit/array';
import { printable } from '../../common/text/printable.js';
import { redact } from '../../common/redact.js';
import type { AccessChange, Impact } from '../change.js';
import { keyOf } from './fingerprint.js';

/** The impacts of all steps together, as they are shown and stored. They hold no secret. */
export interface Consequences {
  /** Absent if no step can change who reaches what. */
  readonly access?: AccessChange;
  readonly references: NonNullable<Impact['references']>;
  readonly connected_clients: number;
  readonly warnings: readonly string[];
  readonly cuts_off_server?: string;
  readonly confirm_because?: string;
  /** The read tools whose records the sentences may name. Absent if unknown, and never shown. */
  readonly drawn_from?: readonly string[];
}

export function consequencesOf(impacts: readonly Impact[]): Consequences {
  const references = impacts.flatMap((impact) => impact.references ?? []);
  // Each stays one line, whatever name a tool or plugin has put in it.
  const all = (field: 'warnings' | 'needsConfirmation' | 'cutsOffServer'): string[] =>
    uniq(impacts.flatMap((impact) => impact[field] || []).map(printable));
  // One token answers every reason, so none may go unsaid.
  const [reason, ...otherReasons] = all('needsConfirmation');
  return redact({
    access: impacts.find((impact) => impact.access)?.access,
    references: uniqBy(references, keyOf),
    connected_clients: new Set(impacts.flatMap((impact) => impact.clients ?? [])).size,
    warnings: uniq([...all('warnings'), ...otherReasons]),
    cuts_off_server: all('cutsOffServer')[0],
    confirm_because: reason,
    drawn_from: uniq(impacts.filter(saysAnything).flatMap(({ drawnFrom }) => drawnFrom ?? [])),
  });
}

function saysAnything({ access, warnings = [], ...reasons }: Impact): boolean {
  const { cutsOffServer: cuts_off_server, needsConfirmation: confirm_because } = reasons;
  return hasText({ access, warnings, cuts_off_server, confirm_because });
}

export function hasText(impact: Omit<Consequences, 'references' | 'connected_clients'>): boolean {
  const { access, warnings, cuts_off_server, confirm_because } = impact;
  return changesAccess(access) || warnings.length > 0 || !!cuts_off_server || !!confirm_because;
}

export function changesAccess(access?: AccessChange): boolean {
  return [access?.opens, access?.closes, access?.unknown, access?.cells].some((of) => of?.length);
}

/** The `drawn_from` of these consequences together. */
export function joinSources(all: readonly Consequences[]): string[] | undefined {
  const lists = all.map(({ drawn_from }) => drawn_from);
  return lists.every((list) => list !== undefined) ? uniq(lists.flat()) : undefined;
}

/** What the result of an applied change repeats from its preview. */
export function appliedImpact({ access }: Consequences): { impact?: Pick<Consequences, 'access'> } {
  return access?.fingerprint === undefined ? {} : { impact: { access } };
}
