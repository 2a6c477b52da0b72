import type { Step } from '../changes/change.js';
import type { Projection } from '../changes/planned-state/projection.js';
import type { StepHandler, WriteReceipt } from '../changes/step-kind.js';
import { ToolError } from '../common/errors.js';
import { groupByKeys } from '../common/group-by-keys.js';
import type { Fields } from '../common/json.js';
import { memoizeWeakly } from '../common/memoize-weakly.js';
import { ConsoleError, type ConsoleReader, type ConsoleWriter } from '../unifi/console.js';
import { projectRecord } from './project-record.js';
import { identityOf, idOf, type RecordDescription, settingsOf } from './resource.js';

/** Once for each list, since a restore asks for each of thousands of records. */
const byIdentity = memoizeWeakly((resource: RecordDescription) =>
  memoizeWeakly((records: readonly Fields[]) =>
    groupByKeys(records, (record) => [identityOf(resource, record)]),
  ),
);

/** Carries out the creates, updates and deletes of described records. */
export abstract class ResourceHandler<Reader, Writer> implements StepHandler {
  protected abstract resourceOf(step: Step): RecordDescription<Reader, Writer>;
  /** The console as the module's collections take it. */
  protected abstract readerOf(unifi: ConsoleReader): Reader;
  protected abstract writerOf(unifi: ConsoleWriter): Writer;

  async read(step: Step, unifi: ConsoleReader): Promise<Fields | null> {
    const resource = this.resourceOf(step);
    const { at } = resource;
    const reader = this.readerOf(unifi);
    if (at.read) return (await at.read(reader, step.id, step)) ?? null;
    const records = await (at.list ?? cannot('read', resource))(reader, step);
    // An empty id would match the first record that has none, whichever the step means.
    if (!step.id || lacksIds(resource, records)) noId(resource);
    return records.find((record) => idOf(resource, record) === step.id) ?? null;
  }

  async write(step: Step, unifi: ConsoleWriter): Promise<WriteReceipt> {
    const resource = this.resourceOf(step);
    const { at } = resource;
    const writer = this.writerOf(unifi);
    if (step.action === 'create') {
      const id = await (at.create ?? cannot('made', resource))(writer, step.after ?? {}, step);
      if (id) return { id };
      throw new ConsoleError(`the console did not name the new ${resource.noun}`, {
        mayHaveLanded: true,
      });
    }
    const current = (await this.read(step, unifi)) ?? gone(resource, step);
    const reply = step.after
      ? (at.update ?? cannot('changed', resource))(writer, current, step.after, step)
      : (at.remove ?? cannot('deleted', resource))(writer, current, step);
    return { reply: await reply };
  }

  async lookalikes(step: Step, unifi: ConsoleReader): Promise<string[]> {
    const resource = this.resourceOf(step);
    const identity = identityOf(resource, step.after ?? {});
    const records = (await resource.at.list?.(this.readerOf(unifi), step)) ?? [];
    if (lacksIds(resource, records)) noId(resource);
    const alike = byIdentity(resource)(records).get(identity) ?? [];
    return alike.map((record) => idOf(resource, record));
  }

  project(step: Step, unifi: ConsoleReader): Promise<Projection[]> {
    return projectRecord(this.resourceOf(step).at, step, unifi, (each) => this.readerOf(each));
  }

  nounOf(step: Step): string {
    return this.resourceOf(step).noun;
  }

  settings(step: Step, record: Fields): Fields {
    return settingsOf(this.resourceOf(step), record, step.after ?? {});
  }
}

/** For collections that take the console as it comes. */
export abstract class ConsoleResourceHandler extends ResourceHandler<ConsoleReader, ConsoleWriter> {
  protected readerOf(unifi: ConsoleReader): ConsoleReader {
    return unifi;
  }

  protected writerOf(unifi: ConsoleWriter): ConsoleWriter {
    return unifi;
  }
}

export function gone({ noun }: RecordDescription, step: Step): never {
  throw new ToolError('not_found', `The ${noun} '${step.name}' no longer exists.`);
}

function lacksIds(resource: RecordDescription, records: readonly Fields[]): boolean {
  return records.length > 0 && !records.some((record) => idOf(resource, record));
}

function noId({ noun, at }: RecordDescription): never {
  throw new ToolError(
    'unsupported',
    `A listed ${noun} has no '${at.ids[0]}', which its resource names as the id in at.ids.`,
  );
}

function cannot(verb: string, { noun }: RecordDescription): never {
  throw new ToolError('unsupported', `This ${noun} cannot be ${verb}.`);
}
