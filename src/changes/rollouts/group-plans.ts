import { groupBy, uniq } from 'es-toolkit/array';
import { redactText } from '../../common/redact.js';
import type { EndingView } from '../ending/ending.js';
import type { Plan } from '../plan/plan.js';
import { withoutWords } from '../show/for-people.js';

/** For the steps of all groups together. The first group always shows its own. */
const MAX_STEP_BYTES = 24_000;
const MAX_SUMMARY_LENGTH = 120;
/** The ids that a console gives its records, which differ from site to site. */
const RECORD_ID = /\b(?:[\da-f]{24}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\b/g;

/** The sites of a rollout that have the same plan. */
export interface PlanGroup<Step> extends Omit<EndingView, 'undo_note'> {
  readonly controllers: readonly string[];
  readonly summary: string;
  readonly steps: readonly Step[];
  /** How many steps did not fit. `list_changes` shows them for one site at a time. */
  readonly steps_left_out?: number;
}

/** Stays short however many sites there are, since most share a plan. */
export function groupPlans<Step>(
  parts: readonly Plan[],
  viewOf: (plan: Plan) => EndingView & { steps: readonly Step[] },
): PlanGroup<Step>[] {
  const viewed = parts.map((part) => {
    const { steps, undo_at, undo_after } = viewOf(part);
    const own = { summary: redactText(part.summary), steps, undo_at, undo_after };
    const shared = withoutIds(withoutWords(own));
    return { controller: part.intent.controller, own, shared };
  });
  let room = MAX_STEP_BYTES;
  return Object.entries(groupBy(viewed, ({ shared }) => shared)).map(([shared, sites], index) => {
    const controllers = sites.map(({ controller }) => controller);
    const own = sites.length === 1 ? sites[0]?.own : undefined;
    // Sites that name their records alike share their sentences too.
    const [worded, ...others] = uniq(sites.map((site) => withoutIds(site.own)));
    const common = others.length === 0 && worded ? worded : shared;
    const plan = own ?? (JSON.parse(common) as Omit<PlanGroup<Step>, 'controllers'>);
    room -= shared.length;
    if (index === 0 || room >= 0) return { controllers, ...plan };
    const summary = plan.summary.slice(0, MAX_SUMMARY_LENGTH);
    return { controllers, ...plan, summary, steps: [], steps_left_out: plan.steps.length };
  });
}

function withoutIds(plan: object): string {
  return JSON.stringify(plan).replaceAll(RECORD_ID, '<id>');
}
