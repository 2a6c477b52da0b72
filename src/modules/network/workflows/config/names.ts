import { fold } from '../../../../internal.js';

interface Table {
  /** Each id of a record leads to its name and its main id. */
  readonly byId: Map<string, { name: string; id: string }>;
  readonly byName: Map<string, Set<string>>;
}

/** What a file calls each record, by section. A section that was not read has no names. */
export class Names {
  private readonly tables = new Map<string, Table>();

  open(section: string): void {
    this.tables.set(section, { byId: new Map(), byName: new Map() });
  }

  has(section: string): boolean {
    return this.tables.has(section);
  }

  /** `ids` has the main one first. A record that is added again keeps its former name as well. */
  add(section: string, name: string, ids: readonly string[]): void {
    const [table, id] = [this.tables.get(section), ids[0]];
    if (!table || id === undefined) return;
    for (const each of ids) table.byId.set(each, { name, id });
    table.byName.set(fold(name), (table.byName.get(fold(name)) ?? new Set<string>()).add(id));
  }

  nameOf(section: string, id: string): string | undefined {
    return this.tables.get(section)?.byId.get(id)?.name;
  }

  /** The main ids of the records that have this name or, failing that, this id. */
  idsOf(section: string, name: string): string[] {
    const table = this.tables.get(section);
    const byId = table?.byId.get(name.trim().toLowerCase());
    return [...(table?.byName.get(fold(name)) ?? (byId ? [byId.id] : []))];
  }

  all(section: string): string[] {
    return [
      ...new Set([...(this.tables.get(section)?.byId.values() ?? [])].map(({ name }) => name)),
    ];
  }
}
