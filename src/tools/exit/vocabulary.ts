import { uniq } from 'es-toolkit/array';
import { isFields, numberOf } from '../../common/json.js';
import type { Glossary, NameSource } from './glossary.js';
import { isTimeField } from './times.js';

/** Where replies hold the arguments of a suggested call, or the console's own record. */
const ALWAYS_VERBATIM = ['arguments', 'args', 'raw'];
const ISO_SUFFIX = /(_iso|Iso)$/;

/** Some replies use ids as field names, so there is no end to new ones. */
const MAX_MEANINGS = 1024;

/** What may be added beside one field. */
export interface Meaning {
  readonly isVerbatim: boolean;
  readonly isTime: boolean;
  readonly reference?: { readonly sources: readonly NameSource[]; readonly nameField: string };
  readonly figureField?: string;
}

/** A module's glossary as it applies to one tool. */
export class Vocabulary {
  private readonly sources = new Map<string, NameSource[]>();
  private readonly figures = new Map<string, string>();
  private readonly verbatim: ReadonlySet<string>;
  /** For each field that may be added, those that it is made from. */
  private readonly origins = new Map<string, string[]>();
  /** By parent, then by field. */
  private readonly meanings = new Map<string, Map<string, Meaning>>();
  private remembered = 0;

  constructor(tool: string, { names = [], figures = {}, verbatim = [] }: Glossary) {
    const own = `${tool}.`;
    const local = (field: string): string =>
      field.startsWith(own) ? field.slice(own.length) : field;
    this.verbatim = new Set([...ALWAYS_VERBATIM, ...verbatim.map(local)]);
    for (const source of names) {
      for (const field of source.fields.map(local)) {
        this.sources.set(field, [...(this.sources.get(field) ?? []), source]);
        if (!field.includes('.')) this.noteOrigin(nameFieldOf(field), field);
      }
    }
    // A tool's own entries come last, so that they replace the module's.
    const entries = Object.entries(figures).sort(
      ([a], [b]) => Number(a.startsWith(own)) - Number(b.startsWith(own)),
    );
    for (const [field, added] of entries) this.figures.set(local(field), added);
    for (const [field, added] of this.figures) this.noteOrigin(added, lastOf(field));
  }

  isVerbatim(name: string): boolean {
    return this.verbatim.has(name);
  }

  /** Every row of a list has the same few fields, so each is looked up once. */
  meaningOf(field: string, parent: string): Meaning {
    const known = this.meanings.get(parent)?.get(field);
    if (known) return known;
    const within = <T>(entries: ReadonlyMap<string, T>): T | undefined =>
      (parent ? entries.get(`${parent}.${field}`) : undefined) ?? entries.get(field);
    const sources = within(this.sources);
    const meaning: Meaning = {
      isVerbatim: this.isVerbatim(field),
      isTime: isTimeField(field),
      reference: sources && { sources, nameField: nameFieldOf(field) },
      figureField: within(this.figures),
    };
    if (++this.remembered % MAX_MEANINGS === 0) this.meanings.clear();
    this.meanings.set(
      parent,
      (this.meanings.get(parent) ?? new Map<string, Meaning>()).set(field, meaning),
    );
    return meaning;
  }

  /** The paths with those that they are made from: `ap_name` needs `ap_mac`. */
  withOrigins(paths: readonly string[]): string[] {
    return uniq(
      paths.flatMap((path) => {
        const field = lastOf(path);
        const origins = this.origins.get(field) ?? [field.replace(ISO_SUFFIX, '')];
        return [path, ...origins.map((origin) => path.slice(0, -field.length) + origin)];
      }),
    );
  }

  /** The sources that these fields of a row refer to. */
  sourcesOf(paths: readonly string[]): NameSource[] {
    return uniq(this.withOrigins(paths).flatMap((path) => this.sources.get(lastOf(path)) ?? []));
  }

  /** Takes the added names and figures out of a record that a caller read and now sends back. */
  withoutAdditions(value: unknown): unknown {
    if (Array.isArray(value)) return value.map((item) => this.withoutAdditions(item));
    if (!isFields(value)) return value;
    const added = Object.entries(value).map(([field, held]) => {
      if (this.sources.has(field)) return nameFieldOf(field);
      // A figure that was edited under its added name stays, for the tool to refuse.
      const figure = this.figures.get(field);
      return figure && value[figure] === numberOf(held) ? figure : undefined;
    });
    const kept = Object.entries(value).filter(([field]) => !added.includes(field));
    return Object.fromEntries(kept.map(([field, item]) => [field, this.withoutAdditions(item)]));
  }

  private noteOrigin(added: string, origin: string): void {
    this.origins.set(added, uniq([...(this.origins.get(added) ?? []), origin]));
  }
}

/** `ap_mac` gives `ap_name`, `cameraIds` gives `cameraNames`, and `members` gives `member_names`. */
function nameFieldOf(field: string): string {
  if (field === 'id' || field === 'mac') return 'name';
  if (/^cameras?$/.test(field)) return field.replace('camera', 'cameraName');
  if (/[a-z]Ids?$/.test(field)) return field.replace(/Id(?=s?$)/, 'Name');
  const [, stem = field, plural = ''] = /^(.+?)(?:_id|_mac)?(s?)$/.exec(field) ?? [];
  return `${stem}_name${plural}`;
}

export function isoFieldOf(field: string): string {
  return /[A-Z]/.test(field) ? `${field}Iso` : `${field}_iso`;
}

function lastOf(path: string): string {
  return path.slice(path.lastIndexOf('.') + 1);
}
