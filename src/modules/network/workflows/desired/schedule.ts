import { type Fields, type Step, ToolError } from '../../../../index.js';
import { leavesOf } from '../../../../internal.js';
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

  const admit = async (task: Task): Promise<void> => {
    const planned = await task.plan(site.after(steps));
    for (const [position, step] of planned.steps.entries()) {
      refuseEarly(step.after, unmade);
      if (step.kind !== RECORD_STEP) continue;
      const resource = resources.find(({ type }) => type === step.type) ?? task.section.resource;
      await assess(
        site.after(steps.concat(planned.steps.slice(0, position))),
        resource,
        step,
        resources,
      );
    }
    for (const step of planned.steps) unmade.delete(step.id);
    steps.push(...planned.steps);
    done.push({ ...planned, task });
  };

  const attempt = async (waiting: readonly Task[]): Promise<Schedule['refused']> => {
    const refused: Schedule['refused'] = [];
    for (const task of waiting) {
      await admit(task).catch((error: unknown) => {
        if (!(error instanceof ToolError && REFUSALS.includes(error.kind))) throw error;
        refused.push({ task, error });
      });
    }
    return refused;
  };

  const last = tasks.filter(({ isLast }) => isLast);
  let waiting = tasks.filter(({ isLast }) => !isLast);
  for (let round = 1; ; round += 1) {
    const before = steps.length;
    const refused = await attempt(waiting);
    if (steps.length === before || round === MAX_ROUNDS) {
      return { steps, done, refused: [...refused, ...(await attempt(last))] };
    }
    waiting = refused.map(({ task }) => task);
  }
}

function refuseEarly(fields: Fields | null, unmade: ReadonlyMap<string, string>): void {
  const missing = leavesOf(fields).find((text) => unmade.has(text));
  if (missing === undefined) return;
  throw new ToolError('not_found', `It needs ${unmade.get(missing)}, which cannot be restored.`);
}
