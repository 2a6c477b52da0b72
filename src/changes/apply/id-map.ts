import { type Fields, mapStrings, textOf } from '../../common/json.js';
import { isPlaceholder } from '../../unifi/console.js';
import type { Step } from '../change.js';

/** A placeholder or former id, and the id that its record has now. */
export interface IdChange {
  readonly type: string;
  readonly from: string;
  readonly to: string;
}

/** A shorter id, such as a plugin's "7", cannot be told from other text inside a record. */
export const UNMISTAKABLE_LENGTH = 8;

/** Makes steps follow records that got their id after the steps were planned. */
export class IdMap {
  private readonly byType = new Map<string, string>();
  private readonly anywhere = new Map<string, string>();
  private readonly newIds = new Set<string>();

  /** Oldest first, so that a record made twice ends at its latest id. */
  constructor(changes: readonly IdChange[] = []) {
    for (const change of changes.toReversed()) {
      this.add({ ...change, to: this.idOf(change.type, change.to) });
    }
  }

  add({ type, from, to }: IdChange): void {
    this.byType.set(`${type} ${from}`, to);
    this.newIds.add(to);
    if (from.length >= UNMISTAKABLE_LENGTH || isPlaceholder(from)) this.anywhere.set(from, to);
  }

  /**
   * What the step will write, and where. A create keeps its own placeholder, but follows that of
   * another sort of record, as a key does that goes by its WLAN's id.
   */
  forWriting(step: Step): Step {
    if (this.byType.size === 0) return step;
    const isOwn = step.action === 'create' && this.byType.has(`${step.type} ${step.id}`);
    const id = isOwn ? step.id : this.idOf(step.type, step.id);
    // A real id stays in `before`, which is what the record holds until it is written.
    const before = mapStrings(step.before, (text) =>
      isPlaceholder(text) ? this.inside(text) : text,
    );
    return {
      ...step,
      id,
      before,
      context: this.inside(step.context),
      after: this.inside(step.after),
    };
  }

  /** A journaled step, as if its records had always had today's ids. */
  forUndoing(step: Step): Step {
    const id = this.idOf(step.type, step.id);
    const aliases = Object.entries(step.aliases ?? {}).map(([alias, field]) => [
      this.inside(alias),
      field,
    ]);
    return {
      ...this.forWriting(step),
      id,
      before: this.inside(step.before),
      aliases: Object.fromEntries(aliases) as Record<string, string>,
    };
  }

  /** Whether a record got this id when it was made again. */
  isNewId(id: string): boolean {
    return this.newIds.has(id);
  }

  idOf(type: string, id: string): string {
    return this.byType.get(`${type} ${id}`) ?? this.inside(id);
  }

  /** A copy of a value, with the new ids in place of the old. */
  inside<T>(value: T): T {
    return mapStrings(value, (text) => this.anywhere.get(text) ?? this.inParts(text));
  }

  /** An id may be made of others, as that of a pair of zones is. */
  private inParts(text: string): string {
    return text.replaceAll(/(?<=^|\/)<[^<>]+>(?=\/|$)/g, (part) => this.anywhere.get(part) ?? part);
  }
}

/** The real ids for the placeholders of a create. */
export function idChangesOf(planned: Step, id: string, record: Fields): IdChange[] {
  const { type } = planned;
  const aliases = Object.entries(planned.aliases ?? {});
  return [
    { type, from: planned.id, to: id },
    // A record made again may lack a former kind of id, such as legacy_id; its main id then serves.
    ...aliases.map(([from, field]) => ({ type, from, to: textOf(record[field]) || id })),
  ].filter(({ from, to }) => from !== to);
}
