import { Injectable } from '@nestjs/common';
import { countBy } from 'es-toolkit/array';
import { memoize } from 'es-toolkit/function';
import { type Fields, leavesOf } from '../../../common/json.js';
import { redact } from '../../../common/redact.js';
import type { Intent } from '../../plan/plan.js';
import type { JoinedChange } from '../../sets/join-calls.js';
import { StepHandlers } from '../../step-handlers.js';
import { splitOrigins, ToolSource } from '../../tool-source.js';
import { viewStep } from '../plan-view.js';
import { findRecords, isId, isMac } from './record-names.js';
import { type ShownStep, type StepWords, wordsFor } from './step-words.js';
import { Wordings } from './wording.js';

/** Puts steps into words. It sends no request: the names are those that planning has read. */
@Injectable()
export class PlanWords {
  constructor(
    private readonly tools: ToolSource,
    private readonly handlers: StepHandlers,
    private readonly wordings: Wordings,
  ) {}

  /** One for each step. `replies` are the bodies that the console has given, by application. */
  of(
    intent: Intent,
    { steps, summary, callSummaries }: JoinedChange,
    replies: Readonly<Record<string, readonly unknown[]>>,
  ): StepWords[] {
    const shown = steps.map((step) => ({ step, view: viewStep(step) }));
    const mentioned = shown.flatMap(({ view }) => [
      view.name,
      ...view.id.split('/'),
      ...leavesOf(view.diff),
    ]);
    const keys = new Set(mentioned.filter((text) => isId(text) || isMac(text)));
    const recordsOf = memoize((app: string) => findRecords(replies[app] ?? [], keys));
    const planned = recordsMadeBy(steps);
    const stepsByCall = countBy(steps, ({ call }) => call?.number ?? 0);
    return shown.map(({ step, view }) => {
      const [origin = ''] = splitOrigins(step.call?.tool ?? intent.originTool);
      const records = recordsOf(this.tools.appOf(origin));
      const wording = this.wordings.of(this.tools.find(origin)?.module);
      const find = (key: string): Fields | undefined => planned.get(key) ?? records.get(key);
      const noun = this.handlers.of(step).nounOf(step);
      const number = step.call?.number ?? 0;
      const ofCall = callSummaries ? callSummaries[number - 1] : summary;
      const isAlone = stepsByCall[number] === 1;
      return redact(wordsFor(view, { wording, find, noun, summary: isAlone ? ofCall : undefined }));
    });
  }

  /** With no names but those of the steps: for older entries, and for readers who may not see more. */
  withoutNames(steps: readonly (ShownStep & Partial<StepWords>)[], ofPlan?: string): StepWords[] {
    const planned = recordsMadeBy(steps);
    return steps.map((step) => {
      const wording = this.wordings.of(this.tools.find(step.tool)?.module);
      // A command's sentence is a summary, which the reader sees anyway.
      const summary = step.sentence ?? (steps.length === 1 ? ofPlan : undefined);
      return wordsFor(step, { wording, summary, find: (key) => planned.get(key) });
    });
  }
}

/** By the placeholders that other steps know them by. */
function recordsMadeBy(
  steps: readonly (Pick<ShownStep, 'action' | 'id' | 'name'> & { aliases?: Fields })[],
): Map<string, Fields> {
  return new Map(
    steps
      .filter(({ action, id }) => action === 'create' && id !== '<id>')
      .flatMap(({ id, name, aliases = {} }) =>
        [id, ...Object.keys(aliases)].map((key) => [key, { name }] as const),
      ),
  );
}
