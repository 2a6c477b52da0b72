import { type Fields, textOf } from '../../../../index.js';
import { fold, mapStrings, UNMISTAKABLE_LENGTH } from '../../../../internal.js';
import {
  allRefsOf,
  externalIdOf,
  idOf,
  idsOf,
  mapAt,
  nameOf,
  type Resource,
} from '../../core/index.js';
import { withIds } from './named-links.js';
import { comesWithConsole, type RestoredRecords, type Section } from './sections.js';

/** Maps each id and name in the desired records to the record that will stand for it on this site. */
export class Links implements RestoredRecords {
  /** The placeholder of each record to be made, with how messages call it. */
  readonly toBeMade = new Map<string, string>();
  private readonly ids = new Map<unknown, string>();
  private readonly mainIds = new Map<unknown, string>();
  private readonly names = new Map<string, string>();
  private readonly saved = new Map<string, Map<Fields, string>>();
  private readonly builtIns = new Map<string, string>();

  /** A record of the site. On Network 11, references hold either of its two ids. */
  addCurrent(section: Section, record: Fields): void {
    const id = idOf(section.resource, record);
    this.mapIds(section.resource, record, id, textOf(record.external_id));
    if (record.legacy_id) this.mainIds.set(record.legacy_id, id);
    if (comesWithConsole(section, record)) this.builtIns.set(section.name, id);
  }

  /**
   * A desired record, with the record that it matches on the site, if any. Gives its id there.
   */
  addSaved({ name, resource }: Section, record: Fields, existing: Fields | undefined): string {
    const label = `${resource.noun} '${nameOf(resource, { ...existing, ...record })}'`;
    const id = existing
      ? idOf(resource, existing)
      : `<new ${resource.noun} ${this.toBeMade.size + 1}>`;
    if (!existing) this.toBeMade.set(id, label);
    this.mapIds(
      resource,
      record,
      id,
      existing ? textOf(existing.external_id) : externalIdOf({ id }),
    );
    this.saved.set(name, (this.saved.get(name) ?? new Map<Fields, string>()).set(record, id));
    return id;
  }

  /** The id or placeholder that stands for a desired record's id on this site. */
  idFor(id: string): string {
    return this.ids.get(id) ?? id;
  }

  exists(id: unknown): boolean {
    return this.ids.has(id) || this.toBeMade.has(textOf(id));
  }

  builtIn(section: string): string | undefined {
    return this.builtIns.get(section);
  }

  findSaved(section: string, test: (record: Fields) => boolean): string | undefined {
    return [...(this.saved.get(section) ?? [])].find(([record]) => test(record))?.[1];
  }

  /**
   * A record of the site with main ids in its references, to compare with the result of `follow`.
   */
  withMainIds(record: Fields): Fields {
    return mapStrings(record, (text) => this.mainIds.get(text) ?? text);
  }

  /** A saved record with each reference as it will be on this site. */
  follow({ resource, linksByName }: Section, record: Fields): Fields {
    const followed = Object.keys(allRefsOf(resource)).reduce(
      (fields, path) => mapAt(fields, path, (id) => this.ids.get(id) ?? id),
      mapStrings(
        record,
        (text) => (text.length >= UNMISTAKABLE_LENGTH && this.ids.get(text)) || text,
      ),
    );
    // A name that leads nowhere stays, for the step's validation to report.
    const idNamed = (target: Resource, name: unknown): unknown =>
      this.names.get(nameKey(target, textOf(name))) ?? name;
    return linksByName ? withIds(resource, followed, idNamed) : followed;
  }

  private mapIds(resource: Resource, record: Fields, id: string, externalId: string): void {
    for (const own of idsOf(resource, record)) {
      this.ids.set(own, (own === record.external_id && own !== record._id && externalId) || id);
    }
    this.names.set(nameKey(resource, nameOf(resource, record)), id);
  }
}

function nameKey({ type }: Resource, name: string): string {
  return `${type} ${fold(name)}`;
}
