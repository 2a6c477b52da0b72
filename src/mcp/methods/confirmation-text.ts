import type { EndingView } from '../../changes/ending/ending.js';
import { accessLists, warningsBeside } from '../../changes/show/access-lists.js';
import {
  describeRecord,
  describeStep,
  type PlanView,
  type StepView,
} from '../../changes/show/plan-view.js';
import { printable } from '../../common/text/printable.js';
import { firstOf } from '../../common/text/some-of.js';

const MAX_ITEMS = 15;
const MAX_FIELDS = 6;

/** The result of a change that waits for its token. It has passed the exit, so it holds no other secret. */
export interface Preview extends PlanView {
  readonly token: string;
  readonly summary: string;
  readonly controller: string;
  /** A change of several sites or devices has these in place of steps. */
  readonly plans?: readonly SharedPlan[];
}

interface SharedPlan extends EndingView {
  readonly controllers: readonly string[];
  readonly summary: string;
  readonly steps: readonly StepView[];
  readonly steps_left_out?: number;
}

/** The question to a person. Consequences come before steps, and no warning is left out. */
export function confirmationText(preview: Preview): string {
  const { summary, controller, steps, impact, undoable } = preview;
  const { access, references, connected_clients: clients } = impact;
  const warnings = [
    impact.cuts_off_server,
    impact.confirm_because,
    ...warningsBeside(access, impact.warnings),
  ];
  const users = references.map((record) => describeRecord(record));
  const plansLeftOut = (preview.plans?.length ?? 0) - MAX_ITEMS;
  const paragraphs = [
    [summary, `Controller: ${controller}`],
    section('Warnings', [...new Set(warnings.flatMap((warning) => warning ?? []))]),
    ...(access ? accessLists(access) : []).map(({ title, sentences }) => section(title, sentences)),
    section('Affects', [
      ...(clients > 0 ? [`Connected clients: ${clients}`] : []),
      ...firstOf(users, MAX_ITEMS),
    ]),
    ...(preview.plans ?? []).slice(0, MAX_ITEMS).map(planText),
    plansLeftOut > 0 ? [`And ${plansLeftOut} more plans.`] : [],
    section('Steps', firstOf(steps.map(stepText), MAX_ITEMS)),
    [...endingText(preview), undoable ? 'It can be undone.' : 'It cannot be undone.'],
    ['To apply this change, tick the box and accept.'],
  ];
  // Each line is escaped by itself, so that a record's name cannot pose as another line.
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map(printable).join('\n'))
    .join('\n\n');
}

function section(title: string, items: readonly string[]): string[] {
  return items.length > 0 ? [`${title}:`, ...items.map((item) => `- ${item}`)] : [];
}

function planText(plan: SharedPlan): string[] {
  const { controllers, summary, steps, steps_left_out } = plan;
  const listed = firstOf(steps.map(stepText), MAX_ITEMS, steps_left_out);
  return [...section(`On ${controllers.join(', ')}`, [summary, ...listed]), ...endingText(plan)];
}

function stepText(step: StepView): string {
  const { sentence = describeStep(step), details = [] } = step;
  return [sentence, ...firstOf(details, MAX_FIELDS)].join('; ');
}

function endingText({ undo_after, undo_at, undo_note }: EndingView): string[] {
  const when = undo_after ? `${undo_after} after it is applied` : undo_at && `at ${undo_at}`;
  if (!when) return [];
  return [`It ends by itself ${when}.`, ...(undo_note ? [undo_note] : [])];
}
