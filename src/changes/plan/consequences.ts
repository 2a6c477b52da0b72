import { uniq, uniqBy } from 'es-toolkit/array';
import { printable } from '../../common/printable.js';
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
  });
}

/** What the result of an applied change repeats from its preview. */
export function appliedImpact({ access }: Consequences): { impact?: Pick<Consequences, 'access'> } {
  return access?.fingerprint === undefined ? {} : { impact: { access } };
}
