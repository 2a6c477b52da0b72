import { isDeepStrictEqual } from 'node:util';
import { groupBy, sortBy, uniq } from 'es-toolkit/array';
import { pick } from 'es-toolkit/object';
import { type Fields, type Step, textOf } from '../../../../index.js';
import { flatMapInTurns, type OwnWrite, reconcile } from '../../../../internal.js';
import { idOf, idsOf, isBuiltIn, patched } from '../../core/index.js';
import { merged } from '../config/entries.js';
import { type FileSection, PORTS } from '../config/file-sections.js';
import { orderChanges, placeOf } from './policy-order.js';
import {
  changedFields,
  type Lists,
  madeBy,
  type RecordChange,
  withFieldsOf,
} from './record-change.js';
import { isOfSection, SideEffects } from './side-effects.js';

/** A record at two notes. One of them is missing if it was made or deleted, and both if it was both. */
interface Pair {
  readonly id: string;
  readonly before?: Fields;
  readonly after?: Fields;
}

/**
 * What happened to each record between two notes, oldest first. `writes` are this server's in that
 * time, in the form that the lists have. A section that either note lacks is not compared.
 */
export async function compareNotes(
  files: readonly FileSection[],
  earlier: Lists,
  later: Lists,
  writes: readonly OwnWrite[],
): Promise<RecordChange[]> {
  const sideEffects = new SideEffects(writes);
  const turns = new Map(writes.map((write, turn) => [write, turn]));
  return flatMapInTurns(files, async (file) => {
    const [before, after] = [earlier.get(file.name), later.get(file.name)];
    if (!before || !after) return [];
    const { resource } = file.section;
    const own = writes.filter(({ step }) => isOfSection(file, step));
    const byId = groupBy(own, ({ step }) => `:${step.id}`);
    const changes = await flatMapInTurns(pairsOf(file, before, after, own), (pair) => {
      const record = { ...pair.before, ...pair.after };
      if (isBuiltIn(resource, record)) return [];
      // A client's steps know it by its MAC.
      const ids = uniq([pair.id, ...idsOf(resource, record), textOf(record.mac)]);
      const direct = sortBy(
        ids.flatMap((id) => byId[`:${id}`] ?? []),
        [(write) => turns.get(write)],
      );
      if (direct.length === 0 && isDeepStrictEqual(pair.before, pair.after)) return [];
      return new RecordReplay(file, pair, sideEffects).through(direct);
    });
    if (!file.section.order) return changes;
    const placed = changes.map((change) => ({ ...change, place: placeOf(before, change) }));
    return [...placed, ...orderChanges(file, before, after, writes)];
  });
}

function pairsOf(
  file: FileSection,
  earlier: readonly Fields[],
  later: readonly Fields[],
  own: readonly OwnWrite[],
): Pair[] {
  const { resource } = file.section;
  const written = new Set(own.map(({ step }) => step.id));
  const keys = [
    (record: Fields): string[] => idsOf(resource, record),
    // These are read from either of two APIs, which give them different ids.
    (record: Fields): string[] =>
      file.name === 'dns_records' && !written.has(idOf(resource, record))
        ? [file.section.keyOf(record)]
        : [],
  ];
  const pairs = reconcile(later, earlier, { keys, prune: true }).map((operation): Pair => {
    const before = 'current' in operation ? operation.current : undefined;
    const after = 'desired' in operation ? operation.desired : undefined;
    return { id: idOf(resource, after ?? before ?? {}), before, after };
  });
  // Ports come and go with their device, as when it is adopted or does not report.
  if (file.name === PORTS) return pairs.filter(({ before, after }) => before && after);
  const listed = new Set([...earlier, ...later].flatMap((record) => idsOf(resource, record)));
  const passing = own.filter(({ step }) => step.action !== 'update' && !listed.has(step.id));
  const all: Pair[] = [...pairs, ...uniq(passing.map(({ step }) => step.id)).map((id) => ({ id }))];
  // Of a record that is made again, the delete comes first.
  return sortBy(all, [({ after }) => Number(!!after)]);
}

/**
 * Plays this server's writes on a record as it was last noted. Each write says what it found and
 * what it left, so whatever differs between them, or at the end, was done by somebody else.
 */
class RecordReplay {
  private readonly changes: RecordChange[] = [];
  private state?: Fields;

  constructor(
    private readonly file: FileSection,
    private readonly pair: Pair,
    private readonly sideEffects: SideEffects,
  ) {
    this.state = pair.before;
  }

  through(writes: readonly OwnWrite[]): RecordChange[] {
    this.moveUnwritten(writes);
    for (const [position, write] of writes.entries()) {
      const { step } = write;
      const found = this.foundBy(step, writes.slice(position));
      // Look for an outside edit only between changes, not between two steps of one change.
      if (write.change !== writes[position - 1]?.change) this.moveUnexplained(found);
      const left = this.leftBy(write);
      if (!write.isDoubtful || !this.differ(left, this.pair.after)) this.move(left, write);
    }
    this.moveUnexplained(this.pair.after);
    return this.changes.filter(({ before, after }) => this.differ(before, after));
  }

  /** A field that no write names was changed elsewhere at an unknown time. List it before the writes. */
  private moveUnwritten(writes: readonly OwnWrite[]): void {
    const { before, after } = this.pair;
    if (!before || !after || writes.length === 0) return;
    if (writes.some(({ step }) => step.action !== 'update')) return;
    const named = new Set(writes.flatMap(({ step }) => Object.keys(step.after ?? {})));
    const others = Object.keys({ ...before, ...after }).filter(
      (field) =>
        !named.has(field) && !this.sideEffects.causeOf({ file: this.file, before, after, field }),
    );
    this.move(withFieldsOf(before, after, others));
  }

  /** `rest` are the writes from this one on. */
  private foundBy(step: Step, rest: readonly OwnWrite[]): Fields | undefined {
    if (step.action === 'create') return undefined;
    if (step.action === 'delete') return { ...this.blank(), ...this.state, ...step.before };
    if (this.state) return written(this.state, step, step.before);
    // Somebody else made it, as it is now less this server's writes.
    return rest.reduceRight<Fields | undefined>(
      (record, { step: later }) =>
        later.action === 'create' ? undefined : unwritten(record, later, this.blank()),
      this.pair.after,
    );
  }

  private leftBy({ step, settings }: OwnWrite): Fields | undefined {
    if (step.action === 'delete') return undefined;
    if (step.action === 'update') return this.state && written(this.state, step, step.after);
    const { resource } = this.file.section;
    const assigned = pick(this.pair.after ?? {}, [
      ...resource.at.ids,
      ...(resource.readOnly ?? []),
    ]);
    // Without the journal's reading of the new record, what the console filled in is not known.
    const filled = settings ?? this.pair.after;
    return { ...this.blank(), ...assigned, ...step.after, ...filled };
  }

  /** What no write to this record explains may still follow from a write to another. */
  private moveUnexplained(to: Fields | undefined): void {
    const from = this.state;
    if (from && to) {
      for (const field of changedFields(this.file, from, to)) {
        const edit = { file: this.file, before: from, after: to, field };
        const cause = this.sideEffects.causeOf(edit);
        if (cause) this.move(withFieldsOf(this.state ?? from, to, [field]), cause);
      }
    }
    this.move(to);
  }

  private move(to: Fields | undefined, write?: OwnWrite): void {
    const [from, last] = [this.state, this.changes.at(-1)];
    this.state = to;
    if (!this.differ(from, to)) return;
    const continues = last && last.madeBy?.change_id === write?.change.id;
    if (continues) this.changes.pop();
    this.changes.push({
      section: this.file.name,
      recordId: this.pair.id,
      before: continues ? last.before : from,
      after: to,
      madeBy: write && madeBy(write),
    });
  }

  private differ(one?: Fields, other?: Fields): boolean {
    return one && other ? changedFields(this.file, one, other).length > 0 : one !== other;
  }

  private blank(): Fields {
    return { [this.file.section.resource.at.ids[0]]: this.pair.id };
  }
}

function written(record: Fields, { merges }: Step, fields: Fields | null): Fields {
  return merges ? merged(record, fields ?? {}) : patched(record, fields ?? {});
}

function unwritten(record: Fields | undefined, step: Step, blank: Fields): Fields | undefined {
  if (step.action === 'delete') return { ...blank, ...step.before };
  return record && written(record, step, step.before);
}
