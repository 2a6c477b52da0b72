import { type Fields, type Step, ToolError } from '../../../../index.js';
import { leavesOf, takeTurns } from '../../../../internal.js';
import { assess, RECORD_STEP, type Resource, type Site } from '../../core/index.js';
import type { Difference } from './differences.js';
import type { Task } from './tasks.js';

export interface Schedule {
  readonly steps: Step[];
  /** In the order of their steps. */
  readonly done: (Partial<Difference> & { task: Task; steps: Step[] })[];
  readonly refused: { task: Task; error: ToolError }[];
}

/** Stop looking for a valid order at this depth; deeper dependency cycles are reported as blocked. */
const MAX_ROUNDS = 8;
const REFUSALS = ['invalid', 'not_found', 'conflict', 'unsupported'];

/**
 * Puts tasks in an order that the console takes. One that cannot go yet, such as deleting a network
 * before its WLAN has moved off it, is tried again after the others.
 */
export async function schedule(
  site: Site,
  tasks: readonly Task[],
  resources: readonly Resource[],
  toBeMade: ReadonlyMap<string, string>,
): Promise<Schedule> {
  const steps: Step[] = [];
  const done: Schedule['done'] = [];
  const unmade = new Map(toBeMade);
  let soFar = site;

  const admit = async (task: Task): Promise<void> => {
    const planned = await task.plan(soFar);
    let next = soFar;
    for (const step of planned.steps) {
      refuseEarly(step.after, unmade);
      const resource = resources.find(({ type }) => type === step.type) ?? task.section.resource;
      if (step.kind === RECORD_STEP) await assess(next, resource, step, resources);
      next = next.after([step]);
    }
    soFar = next;
    for (const step of planned.steps) unmade.delete(step.id);
    steps.push(...planned.steps);
    done.push({ ...planned, task });
  };

  const attempt = async (waiting: readonly Task[]): Promise<Schedule['refused']> => {
    const refused: Schedule['refused'] = [];
    for (const task of waiting) {
      await takeTurns();
      await admit(task).catch((error: unknown) => {
        if (!(error instanceof ToolError && REFUSALS.includes(error.kind))) throw error;
        refused.push({ task, error });
      });
    }
    return refused;
  };

  const settle = async (all: readonly Task[]): Promise<Schedule['refused']> => {
    let waiting = all;
    for (let round = 1; ; round += 1) {
      const before = steps.length;
      const refused = await attempt(waiting);
      if (steps.length === before || round === MAX_ROUNDS) return refused;
      waiting = refused.map(({ task }) => task);
    }
  };

  /** Records that block each other, such as two rules that swap indexes, first get a temporary value. */
  const breakCycles = async (refused: Schedule['refused']): Promise<Schedule['refused']> => {
    const [start, earlier] = [steps.length, done.length];
    for (const { task, error } of refused) {
      const aside = error.kind === 'conflict' ? ((await task.release?.(soFar)) ?? []) : [];
      steps.push(...aside);
      soFar = soFar.after(aside);
    }
    const moved = steps.slice(start);
    if (moved.length === 0) return refused;
    const [unmadeBefore, stillRefused] = [
      [...unmade],
      await settle(refused.map(({ task }) => task)),
    ];
    if (!stillRefused.some(({ task }) => moved.some(({ id }) => id === task.id)))
      return stillRefused;
    // One would keep its temporary value, so drop all that was planned since.
    steps.length = start;
    done.length = earlier;
    for (const [id, label] of unmadeBefore) unmade.set(id, label);
    soFar = site.after(steps);
    return refused;
  };

  const refused = await breakCycles(await settle(tasks.filter(({ isLast }) => !isLast)));
  const last = await attempt(tasks.filter(({ isLast }) => isLast));
  return { steps, done, refused: [...refused, ...last] };
}

function refuseEarly(fields: Fields | null, unmade: ReadonlyMap<string, string>): void {
  const missing = leavesOf(fields).find((text) => unmade.has(text));
  if (missing === undefined) return;
  throw new ToolError('not_found', `It needs ${unmade.get(missing)}, which cannot be made.`);
}
