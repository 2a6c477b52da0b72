import { setTimeout as sleep } from 'node:timers/promises';
import { intersection, union } from 'es-toolkit/array';
import { messageOf, ToolError } from '../../common/errors.js';
import { type Fields, textOf } from '../../common/json.js';
import { ConsoleError, type ConsoleReader, type ConsoleWriter } from '../../unifi/console.js';
import type { Step, StepOutcome } from '../change.js';
import type { StepHandler, WriteReceipt } from '../step-kind.js';
import { deviations, differences, verify } from '../verify.js';
import { checkLanded } from './check-landed.js';
import { type IdChange, idChangesOf } from './id-map.js';

/** A console may answer a write a moment before its reads show it. */
const REREAD_AFTER_MS = 200;

/** The write may or may not be on the console, and a read could not tell. */
export class OutcomeUnknownError extends ToolError {
  constructor(cause: unknown) {
    const advice =
      'It was not sent again, and no read shows that it landed. It still may: check before you retry.';
    super('console', `The outcome of the write is unknown (${messageOf(cause)}). ${advice}`);
  }
}

export interface AppliedStep extends StepOutcome {
  /** The step with the values that were really stored, which is what an undo starts from. */
  readonly stored: Step;
  readonly idChanges: readonly IdChange[];
  /** A fresh read showed something other than what was asked for. */
  readonly contradicted: boolean;
  /** For a create that was read back: the new record's settings. */
  readonly settings?: Fields;
  /** Why the step stopped after the console had taken a part of it. */
  readonly failure?: Error;
}

interface ReadContext {
  readonly handler: Required<StepHandler>;
  readonly unifi: ConsoleReader;
  /** Makes the next read a fresh one. */
  readonly refresh: () => void;
}

interface SendContext extends ReadContext {
  readonly unifi: ConsoleWriter;
}

/** Sends one step, once, and reads it back. `existing` are the lookalikes from before a create. */
export async function sendStep(
  planned: Step,
  existing: readonly string[],
  context: SendContext,
): Promise<AppliedStep> {
  return readLanded(planned, await write(planned, existing, context), context);
}

/** Reads back a step that the console has taken. */
export async function readLanded(
  planned: Step,
  receipt: WriteReceipt & Pick<AppliedStep, 'failure'>,
  context: ReadContext,
): Promise<AppliedStep> {
  const sent = { ...planned, id: receipt.id ?? planned.id };
  const record = await readBack(sent, context);
  const step = withLateFields(sent, record);
  const isCreate = step.action === 'create';
  return {
    step,
    stored: asStored(step, record),
    record: record ?? (record === undefined ? { ...step.after } : {}),
    reply: receipt.reply,
    verification: verify(step, record),
    idChanges: isCreate ? idChangesOf(planned, step.id, record ?? {}) : [],
    contradicted: contradicts(step, record),
    settings: isCreate && record ? context.handler.settings(step, record) : undefined,
    failure: receipt.failure,
  };
}

async function write(
  step: Step,
  existing: readonly string[],
  { handler, unifi, refresh }: SendContext,
): Promise<WriteReceipt & Pick<AppliedStep, 'failure'>> {
  const { writer, requests } = countingWrites(unifi);
  try {
    return (await handler.write(step, writer)) ?? {};
  } catch (error) {
    // A handler should send one request. If it sends more, a refusal does not mean that none landed.
    if (wasRefused(error) && requests.accepted === 0) throw error;
    await sleep(REREAD_AFTER_MS);
    refresh();
    const id = await checkLanded(step, existing, handler, unifi).catch(() => undefined);
    if (id === undefined) throw new OutcomeUnknownError(error);
    const isWhole = !wasRefused(error) && requests.sent <= 1;
    return { id, failure: isWhole ? undefined : halfLanded(error) };
  }
}

/** Undefined when the read fails: the write has landed, so that must not fail the step. */
async function readBack(
  step: Step,
  { handler, unifi, refresh }: ReadContext,
): Promise<Fields | null | undefined> {
  if (step.action === 'command') return null;
  try {
    const record = await handler.read(step, unifi);
    if (!contradicts(step, record)) return record;
    await sleep(REREAD_AFTER_MS);
    refresh();
    return await handler.read(step, unifi);
  } catch {
    // Or the next step would be given the same failure.
    refresh();
    return undefined;
  }
}

/** A field that a device has not taken on yet cannot be verified, but has not failed. */
function withLateFields(step: Step, record: Fields | null | undefined): Step {
  const late = record
    ? intersection(differences(step, step.after, record), step.showsLate ?? [])
    : [];
  return late.length > 0 ? { ...step, writeOnly: union(step.writeOnly ?? [], late) } : step;
}

function countingWrites(unifi: ConsoleWriter): {
  writer: ConsoleWriter;
  requests: { sent: number; accepted: number };
} {
  const requests = { sent: 0, accepted: 0 };
  const writer = Object.create(unifi) as ConsoleWriter;
  writer.send = async <T>(...request: Parameters<ConsoleWriter['send']>): Promise<T> => {
    requests.sent += 1;
    const reply = await unifi.send<T>(...request);
    requests.accepted += 1;
    return reply;
  };
  return { writer, requests };
}

function halfLanded(cause: unknown): ToolError {
  return new ToolError('console', `Only a part of the step landed: ${messageOf(cause)}`);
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
