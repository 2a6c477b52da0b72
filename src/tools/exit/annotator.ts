import { type Fields, isFields, numberOf } from '../../common/json.js';
import { redactText } from '../../common/redact.js';
import type { NameSource } from './glossary.js';
import { epochIn, isoIn, type WriteTime } from './times.js';
import { isoFieldOf, type Meaning, type Vocabulary } from './vocabulary.js';

/** What has been looked up for a reply, by controller. */
export interface LookedUp {
  /** By key in lower case. Undefined if they are denied to the caller or could not be read. */
  names(controller: string, source: NameSource): ReadonlyMap<string, string> | undefined;
  /** The name that a row holds for this key, if it does and the caller may see it. */
  nameIn(row: Fields, key: string, controller: string, source: NameSource): string | undefined;
  timeWriter(controller: string): WriteTime;
}

interface Origin {
  readonly controller: string;
  readonly row: Fields;
}

/**
 * Adds names beside references, ISO times beside epoch times, and units beside figures. It runs on
 * redacted values, and never replaces a field.
 */
export class Annotator {
  /** The added fields for which names were wanted and not to be had. */
  readonly unnamed = new Set<string>();

  constructor(
    readonly vocabulary: Vocabulary,
    private readonly lookedUp: LookedUp,
  ) {}

  /** `row` is the whole record that `value` was selected from. */
  annotate(value: unknown, controller: string, row: Fields = {}): unknown {
    return this.annotated(value, { controller, row }, '');
  }

  private annotated(value: unknown, origin: Origin, parent: string): unknown {
    if (Array.isArray(value)) return value.map((item) => this.annotated(item, origin, parent));
    if (!isFields(value) || value instanceof Date) return value;
    // Assigning a field of this name would set the copy's prototype.
    if (Object.hasOwn(value, '__proto__')) return value;
    const annotated: Record<string, unknown> = {};
    for (const field in value) {
      const held = value[field];
      const meaning = this.vocabulary.meaningOf(field, parent);
      annotated[field] = this.rewritten(field, held, meaning, origin);
      const added = this.addedFor(field, held, value, meaning, origin);
      if (added && !Object.hasOwn(value, added[0])) annotated[added[0]] = added[1];
    }
    return annotated;
  }

  private rewritten(field: string, held: unknown, meaning: Meaning, origin: Origin): unknown {
    if (meaning.isVerbatim) return held;
    if (typeof held === 'object') return this.annotated(held, origin, field);
    const time = meaning.isTime ? isoIn(held) : undefined;
    return time === undefined ? held : this.lookedUp.timeWriter(origin.controller)(time);
  }

  private addedFor(
    field: string,
    held: unknown,
    record: Fields,
    { isVerbatim, isTime, reference, figureField }: Meaning,
    origin: Origin,
  ): [string, unknown] | undefined {
    if (isVerbatim) return undefined;
    if (reference) {
      const { sources, nameField } = reference;
      if (Object.hasOwn(record, nameField)) return undefined;
      return eachOf(nameField, held, (key) => this.nameOf(key, sources, origin, nameField));
    }
    if (figureField) {
      const number = numberOf(held);
      // Consoles give -1 for a figure that is unknown or unlimited.
      return number === undefined || number === -1 ? undefined : [figureField, number];
    }
    if (!isTime || epochIn(Array.isArray(held) ? held[0] : held) === undefined) return undefined;
    // Many rows already show their time in both forms.
    if (!Array.isArray(held) && epochIn(held) === isoIn(record.time)) return undefined;
    return eachOf(isoFieldOf(field), held, (item) => {
      const time = epochIn(item);
      return time === undefined ? undefined : this.lookedUp.timeWriter(origin.controller)(time);
    });
  }

  private nameOf(
    key: unknown,
    sources: readonly NameSource[],
    { controller, row }: Origin,
    added: string,
  ): string | undefined {
    if (typeof key !== 'string' || key === '') return undefined;
    for (const source of sources) {
      const held = this.lookedUp.nameIn(row, key, controller, source);
      if (held) return redactText(held);
    }
    const known = sources.map((source) => this.lookedUp.names(controller, source));
    const name = known.map((names) => names?.get(key.toLowerCase())).find(Boolean);
    if (name === undefined && known.includes(undefined)) this.unnamed.add(added);
    return name && redactText(name);
  }
}

/** A list gives a list in the same order, with null where there is nothing to say. */
function eachOf(
  added: string,
  held: unknown,
  explain: (item: unknown) => string | undefined,
): [string, unknown] | undefined {
  const explained = Array.isArray(held) ? held.map((item) => explain(item) ?? null) : explain(held);
  const isEmpty = Array.isArray(explained) ? explained.every((item) => item === null) : !explained;
  return isEmpty ? undefined : [added, explained];
}
