import { Injectable } from '@nestjs/common';
import { countBy } from 'es-toolkit/array';
import { memoize } from 'es-toolkit/function';
import { type Fields, leavesOf } from '../../../common/json.js';
import { mapPausing, type Pausable } from '../../../common/async/pausable.js';
import { redactText } from '../../../common/redact.js';
import { Journal } from '../../journal/journal.js';
import type { Intent } from '../../plan/plan.js';
import type { JoinedChange } from '../../sets/join-calls.js';
import { StepHandlers } from '../../step-handlers.js';
import { splitOrigins, ToolSource } from '../../tool-source.js';
import { viewStep } from '../plan-view.js';
import { findRecords, isId, isMac, nameIn } from './record-names.js';
import { type ShownStep, type StepWords, wordsFor } from './step-words.js';
import { type FindRecord, Wordings } from './wording.js';

/** Puts steps into words. It sends no request: the names are those that planning has read. */
@Injectable()
export class PlanWords {
  constructor(
    private readonly tools: ToolSource,
    private readonly handlers: StepHandlers,
    private readonly journal: Journal,
    private readonly wordings: Wordings,
  ) {}

  /** One for each step. `replies` are the bodies that the console has given, by application. */
  *of(
    intent: Intent,
    { steps, summary, callSummaries }: JoinedChange,
    replies: Readonly<Record<string, readonly unknown[]>>,
    earlier?: ReadonlyMap<string, Fields>,
  ): Pausable<StepWords[]> {
    const shown = yield* mapPausing(steps, (step) => ({ step, view: viewStep(step) }));
    const isUndo = intent.undoes !== undefined;
    const keys = new Set(
      shown.flatMap(({ view }) => [...keysIn(view), ...(isUndo ? [view.id] : [])]),
    );
    const recordsOf = memoize((app: string) => findRecords(replies[app] ?? [], keys));
    const planned = recordsMadeBy(steps);
    const stepsByCall = countBy(steps, ({ call }) => call?.number ?? 0);
    return yield* mapPausing(shown, ({ step, view }) => {
      const [origin = ''] = splitOrigins(step.call?.tool ?? intent.originTool);
      const records = recordsOf(this.tools.appOf(origin));
      const find: FindRecord = (key) => planned.get(key) ?? records.get(key) ?? earlier?.get(key);
      const number = step.call?.number ?? 0;
      const ofCall = callSummaries?.[number - 1] ?? summary;
      const words = wordsFor(view, {
        find,
        isUndo,
        wording: this.wordings.of(this.tools.find(origin)?.module),
        noun: step.action === 'command' ? undefined : this.handlers.of(step).nounOf(step),
        summary: stepsByCall[number] === 1 ? redactText(ofCall) : undefined,
      });
      return {
        ...words,
        names: namesOf(
          keysIn(view).filter((key) => key !== view.id),
          find,
        ),
      };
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

  /** The records that were named in the change which this one undoes or keeps. */
  async namedEarlier({ undoes, keeps }: Intent): Promise<Map<string, Fields>> {
    const changeId = undoes ?? keeps;
    const [view] = (await this.journal.views(changeId ? [changeId] : [])).values();
    const names = view?.steps.flatMap((step) => Object.entries(step.names ?? {}));
    return new Map(names?.map(([key, name]) => [key, { name }]));
  }
}

function keysIn({ name, id, diff }: ShownStep): string[] {
  // An entry of another record, such as a port, has that one's id before a slash.
  const parents = id.split('/').slice(0, -1);
  return [name, ...parents, ...leavesOf(diff)].filter((text) => isId(text) || isMac(text));
}

function namesOf(keys: readonly string[], find: FindRecord): Record<string, string> | undefined {
  const named = keys.flatMap((key) => {
    const name = nameIn(find(key));
    return name ? [[key, name] as const] : [];
  });
  return named.length > 0 ? Object.fromEntries(named) : undefined;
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
