import { sortBy, uniq, uniqBy } from 'es-toolkit/array';
import { pick } from 'es-toolkit/object';
import type { ChangesTable } from '../../store/schema.js';
import { type EndingColumns, hasYetToEnd } from '../ending/ending.js';
import { type ChangeStatus, LANDED } from '../journal/progress.js';
import type { Intent, Plan } from '../plan/plan.js';

// A rollout is one journal entry with no steps of its own. It has a plan for each part, a site or a
// stage, and each part that runs is an ordinary change with its own entry.

/** The kind of due work that carries a rollout on. */
export const ROLLOUT_WORK = 'rollout';
/** Begins the error of a rollout that somebody has stopped. */
export const STOPPED_BY = 'It was stopped by';

/** How far one part has got. */
export interface Part extends EndingColumns {
  readonly position: number;
  readonly controller: string;
  readonly stage: string | null;
  /** `waiting` has been sent, and has yet to take effect. */
  readonly state: 'pending' | 'started' | 'waiting' | 'done' | 'failed';
  readonly error: string | null;
  readonly wait_until: string | null;
  /** Its own change, once it has one. Its status and end are that entry's. */
  readonly change_id: string | null;
  readonly status: ChangeStatus | null;
  readonly ending_error: string | null;
}

type PartEnd = Pick<Part, 'undo_at' | 'ending' | 'ending_error'>;

/** What a caller's scope must cover to see a change on one controller. */
type ChangeScope = Pick<ChangesTable, 'controller' | 'origin_tool' | 'step_tools'>;
type Scoped = ChangeScope & Partial<Pick<ChangesTable, 'scopes'>>;

export function isRollout({ scopes }: Pick<Scoped, 'scopes' | 'controller'>): boolean {
  return !!scopes;
}

/** The plans that would be applied: a rollout's parts, or else the plan itself. */
export function partsOf(plan: Plan): readonly Plan[] {
  return plan.parts ?? [plan];
}

export function scopeOfPlan({ intent, steps }: Plan): ChangeScope {
  const step_tools = uniq(steps.map(({ tool }) => tool)).join(' ');
  return { controller: intent.controller, origin_tool: intent.originTool, step_tools };
}

/** The `scopes` column. */
export function storedScopes({ parts }: Plan): string | undefined {
  return parts && JSON.stringify(uniqBy(parts.map(scopeOfPlan), (each) => JSON.stringify(each)));
}

export function scopesOf(entry: Scoped): ChangeScope[] {
  return entry.scopes ? (JSON.parse(entry.scopes) as ChangeScope[]) : [entry];
}

export function controllersOf(entry: Pick<Scoped, 'scopes' | 'controller'>): string[] {
  const scopes = scopesOf({ origin_tool: '', step_tools: '', ...entry });
  return uniq(scopes.map(({ controller }) => controller));
}

/** `*` stands for several. */
export function controllerShown(controllers: readonly string[]): string {
  const [only = '*', ...others] = uniq(controllers);
  return others.length === 0 ? only : '*';
}

export function controllerOfEntry(entry: Pick<Scoped, 'scopes' | 'controller'>): string {
  return controllerShown(controllersOf(entry));
}

/** The end that comes next among a rollout's parts, which stands for the rollout's own. */
export function nextEnd(parts: readonly PartEnd[]): PartEnd | undefined {
  const [next] = sortBy(parts.filter(hasYetToEnd), ['undo_at']);
  return next && pick(next, ['undo_at', 'ending', 'ending_error']);
}

export function hasLanded({ status }: Pick<Part, 'status'>): boolean {
  return status !== null && LANDED.includes(status);
}

export function isOver({ state }: Pick<Part, 'state'>): boolean {
  return state === 'done' || state === 'failed';
}

/** One site that is away must not keep the others from being undone or kept. */
export function failsAlone({ stage, undoes, redoes, keeps }: Intent): boolean {
  return stage === undefined && !redoes && (undoes ?? keeps) !== undefined;
}

export function nameOfPart({ controller, stage }: Pick<Part, 'controller' | 'stage'>): string {
  return stage ?? controller;
}

export function nameOfPlan({ intent }: Pick<Plan, 'intent'>): string {
  return intent.stage ?? intent.controller;
}
