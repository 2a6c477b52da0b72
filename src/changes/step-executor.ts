import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, ToolError } from '../common/errors.js';
import { type Fields, textOf } from '../common/json.js';
import { ConsoleError, type ConsoleWriter } from '../unifi/console.js';
import type { Step, StepOutcome } from './change.js';
import type { IdChange } from './id-map.js';
import { settle } from './settle.js';
import type { StepHandler, WriteReceipt } from './step-kind.js';
import { deviations, differences, verify } from './verify.js';

/** A console may answer a write a moment before its reads show it. */
const SECOND_LOOK_MS = 200;

/** The write may or may not be on the console, and a read could not tell. */
export class OutcomeUnknownError extends ToolError {
  constructor(cause: unknown) {
    const advice =
      'It was not sent again, and no read shows that it landed. It still may: check before you retry.';
    super('console', `The outcome of the write is unknown (${messageOf(cause)}). ${advice}`);
  }
}

export interface Landing extends StepOutcome {
  /** The step with the values that were really stored, which is what an undo starts from. */
  readonly stored: Step;
  readonly idChanges: readonly IdChange[];
  /** A fresh read showed something other than what was asked for. */
  readonly contradicted: boolean;
}

/** Sends one step, once, and reads it back. */
export class StepExecutor {
  constructor(
    private readonly handler: Required<StepHandler>,
    private readonly unifi: ConsoleWriter,
    private readonly refresh: () => void,
  ) {}

  async execute(planned: Step, existing: readonly string[]): Promise<Landing> {
    const receipt = await this.write(planned, existing);
    const step = { ...planned, id: receipt.id ?? planned.id };
    const record = await this.readBack(step);
    const idChanges =
      planned.action === 'create' ? idChangesOf(planned, step.id, record ?? {}) : [];
    return {
      step,
      stored: asStored(step, record),
      record: record ?? (record === undefined ? { ...step.after } : {}),
      reply: receipt.reply,
      verification: verify(step, record),
      idChanges,
      contradicted: contradicts(step, record),
    };
  }

  private async write(step: Step, existing: readonly string[]): Promise<WriteReceipt> {
    try {
      return (await this.handler.write(step, this.unifi)) ?? {};
    } catch (error) {
      if (wasRefused(error)) throw error;
      await sleep(SECOND_LOOK_MS);
      this.refresh();
      const id = await settle(step, existing, this.handler, this.unifi).catch(() => undefined);
      if (id === undefined) throw new OutcomeUnknownError(error);
      return { id };
    }
  }

  /** Undefined when the read fails: the write has landed, so that must not fail the step. */
  private async readBack(step: Step): Promise<Fields | null | undefined> {
    if (step.action === 'command') return null;
    try {
      const record = await this.handler.read(step, this.unifi);
      if (!contradicts(step, record)) return record;
      await sleep(SECOND_LOOK_MS);
      this.refresh();
      return await this.handler.read(step, this.unifi);
    } catch {
      return undefined;
    }
  }
}

/** A handler's own `ToolError` is a refusal. A crash or a time-out says nothing either way. */
function wasRefused(error: unknown): boolean {
  if (error instanceof ConsoleError) return !error.failure.mayHaveLanded;
  return error instanceof ToolError && error.kind !== 'timeout';
}

function contradicts(step: Step, record: Fields | null | undefined): boolean {
  if (step.action === 'command' || record === undefined) return false;
  if (step.action === 'delete') return record !== null;
  return record === null || differences(step, step.after, record).length > 0;
}

function asStored(step: Step, record: Fields | null | undefined): Step {
  if (!record || step.after === null) return step;
  const altered = deviations(step, step.after, record).map((field) => [
    field,
    record[field] ?? null,
  ]);
  const after = { ...step.after, ...(Object.fromEntries(altered) as Fields) };
  if (step.action !== 'create') return { ...step, after };
  const aliases = Object.values(step.aliases ?? {})
    .map((field): [string, string] => [textOf(record[field]), field])
    .filter(([alias]) => alias !== '');
  return { ...step, after, aliases: Object.fromEntries(aliases) };
}

function idChangesOf(planned: Step, id: string, record: Fields): IdChange[] {
  const { type } = planned;
  const aliases = Object.entries(planned.aliases ?? {});
  return [
    { type, from: planned.id, to: id },
    // A record made again may lack a former kind of id, such as legacy_id; its main id then serves.
    ...aliases.map(([from, field]) => ({ type, from, to: textOf(record[field]) || id })),
  ].filter(({ from, to }) => from !== to);
}
