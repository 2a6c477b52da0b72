import { difference, union } from 'es-toolkit/array';
import { ToolError } from '../../common/errors.js';
import type { ConsoleReader } from '../../unifi/console.js';
import type { Impact } from '../change.js';
import { type Consequences, consequencesOf, joinSources } from '../plan/consequences.js';
import type { PlannedConsole } from '../planned-state/planned-console.js';
import { invert } from '../steps.js';
import type { TimedChange } from './timed-changes.js';

const LATER = 'Once the other timed changes have ended';

/**
 * Adds what a plan opens after the other timed changes have ended. While a timed rule is in force,
 * a copy of it opens nothing new, and would pass every rule about consequences. Those that end after
 * the plan count too, since an end can be brought forward.
 */
export async function withLaterAccess(
  consequences: Consequences,
  timed: readonly TimedChange[],
  planned: PlannedConsole,
  check: (unifi: ConsoleReader) => Promise<Impact[]>,
): Promise<Consequences> {
  const { access: now } = consequences;
  if (!now || timed.length === 0) return consequences;
  const timedSteps = timed.flatMap(({ steps }) => steps);
  await planned.advanceTo(timedSteps.toReversed().map(invert));
  const afterwards = consequencesOf(await planned.run(check).catch(refuseLater));
  const { access: later } = afterwards;
  if (later?.fingerprint === undefined || later.fingerprint === now.fingerprint)
    return consequences;

  const joined = (list: 'opens' | 'unknown'): string[] => [
    ...(now[list] ?? []),
    ...difference(later[list] ?? [], now[list] ?? []).map((sentence) => `${LATER}: ${sentence}`),
  ];
  const access = {
    ...now,
    opens: joined('opens'),
    unknown: later.unknown ? joined('unknown') : now.unknown,
    left_out: now.left_out ?? later.left_out,
    conditions: union(now.conditions ?? [], later.conditions ?? []),
    exposes: now.exposes ?? later.exposes,
    fingerprint: [now.fingerprint, later.fingerprint].join(':'),
  };
  return {
    ...consequences,
    access,
    confirm_because: consequences.confirm_because ?? later.exposes,
    drawn_from: joinSources([consequences, afterwards]),
  };
}

function refuseLater(error: unknown): never {
  if (!(error instanceof ToolError) || error.kind !== 'forbidden') throw error;
  throw new ToolError(error.kind, `${LATER}: ${error.message}`, error.details);
}
