import { sortBy } from 'es-toolkit/array';
import { mapValues, omit, omitBy, pick, pickBy } from 'es-toolkit/object';
import { attempt } from 'es-toolkit/util';
import { type Fields, parseMac, textOf, ToolError } from '../../../../index.js';
import { didYouMean, fold, mapPausing, type Pausable } from '../../../../internal.js';
import { given, isBlank, isBuiltIn, type Site } from '../../core/index.js';
import { FIRST_INDEXES } from '../../firewall/policies/evaluation-order.js';
import type { VlanSettings } from '../../networks/vlans/vlan-settings.js';
import type { Desired } from '../desired/plan-records.js';
import { completed, differences, effective, mapReferences, merged } from './entries.js';
import { contentOf, titleOf } from './entry-keys.js';
import { type BuiltInName, withoutPreferences } from './file-rules.js';
import {
  DEVICES,
  type FileSection,
  keyAt,
  PORTS,
  settingKeyOf,
  targetAt,
} from './file-sections.js';
import { Names } from './names.js';
import { pairItems } from './pair-items.js';
import { hasSecret, refuseLostSecrets, typedAs, withinRecord } from './patches.js';
import { atLine, type ConfigFile, type FileItem, invalidAt } from './read-file.js';
import { type SiteConfig, type SiteItem } from './site-config.js';

/** An entry, with the record that it stands for. `id` is that record's, or one made up for a new one. */
export interface Statement {
  readonly file: FileSection;
  readonly item: FileItem;
  readonly held?: SiteItem;
  readonly id: string;
}

/** Turns a file into the records that the site should have: whole if new, else the fields to change. */
export class DesiredSite {
  readonly statements: Statement[] = [];
  /** The records as the file names them. These come before the site's names. */
  readonly names = new Names();

  constructor(
    private readonly stated: ConfigFile,
    private readonly site: SiteConfig,
    private readonly prune: boolean,
    private readonly vlans: VlanSettings,
  ) {}

  /** Call it once. It fills in `statements` and `names`. */
  *desired(): Pausable<Desired> {
    yield* this.pairAll();
    const records = new Map(
      [...this.stated.keys()].map(({ name }): [string, Fields[]] => [name, []]),
    );
    for (const statement of this.statements) {
      const list = records.get(statement.file.name) ?? [];
      list.push(atLine(statement.item.lineOf, () => this.recordOf(statement, list.length)));
      yield;
    }
    const files = new Map([...this.stated.keys()].map((file) => [file.section, file]));
    return {
      records,
      prune: this.prune,
      unsets: false,
      patching: (site, section, fields, current) =>
        this.withEffect(site, files.get(section) as FileSection, fields, current),
    };
  }

  private *pairAll(): Pausable<void> {
    const { stated, site } = this;
    // Each section comes after those that it refers to, whatever their order in the file.
    const read = [...site.items.keys()];
    for (const [file, { items, line }] of sortBy([...stated], [([each]) => read.indexOf(each)])) {
      if (site.withheld.includes(file)) {
        const problem = `This client may not list ${file.name}, so it cannot compare them.`;
        throw invalidAt(line, problem, 'forbidden');
      }
      const held = site.items.get(file);
      // A site has no records of the firewall model that it does not use, as an empty list asks.
      if (!held && items.some(({ entry }) => Object.keys(entry).length > 0)) {
        throw invalidAt(
          line,
          `This site has no ${file.name}: its firmware or firewall model lacks them.`,
          'unsupported',
        );
      }
      if (held) yield* this.pair(file, items, held);
    }
  }

  private *pair(
    file: FileSection,
    typed: readonly FileItem[],
    held: readonly SiteItem[],
  ): Pausable<void> {
    const items =
      file.name === PORTS ? typed.map((item) => this.withDeviceName(file, item)) : typed;
    // A file may name a policy's zone by its id, or by a name that the site does not have yet.
    const onSite = (target: string, name: string): string =>
      this.site.names.nameOf(target, this.idOf(target, name) ?? '') ?? name;
    const asOnSite = yield* mapPausing(items, (item) => ({
      ...item,
      entry: mapReferences(file, item.entry, onSite),
    }));
    const pairs = yield* pairItems(file, asOnSite, held, this.prune);
    yield;
    const statements = items.map((item, index): Statement => {
      const match = pairs.get(asOnSite[index] as FileItem);
      return { file, item, held: match, id: match?.id ?? `<${file.name} entry ${index + 1}>` };
    });
    // A port cannot be deleted, so one that the file leaves out goes back to its defaults.
    const paired = new Set(pairs.values());
    const spare = file.name === PORTS && this.prune ? held.filter((port) => !paired.has(port)) : [];
    const lineOf = (): number => this.stated.get(file)?.line ?? 1;
    const resets = spare.map((port): Statement => {
      const item = { entry: pick(port.entry, file.identity({})), lineOf };
      return { file, item, held: port, id: port.id };
    });
    this.names.open(file.name);
    for (const statement of [...resets, ...statements]) {
      const { item, id } = statement;
      this.statements.push(statement);
      for (const name of [titleOf(file, item.entry), item.label])
        if (name) this.names.add(file.name, name, [id]);
    }
  }

  /** A device may be given by its MAC as well. */
  private withDeviceName(file: FileSection, item: FileItem): FileItem {
    const typed = textOf(item.entry.parent_id);
    if (!typed || item.entry.port_idx === undefined)
      throw invalidAt(item.lineOf(), 'A switch port needs its device and its port.');
    const id =
      this.idOf(DEVICES, parseMac(typed) ?? typed) ??
      this.refuseName(file, item, DEVICES, typed, 'parent_id');
    return {
      ...item,
      entry: { ...item.entry, parent_id: this.site.names.nameOf(DEVICES, id) ?? id },
    };
  }

  private recordOf(statement: Statement, position: number): Fields {
    const { file, item, held, id } = statement;
    const { resource, order } = file.section;
    const fields = held ? this.patchOf(statement, held) : this.newRecord(statement);
    const isLate = item.after_built_in ?? (held?.after_built_in && !this.resets(file, item, held));
    const index = FIRST_INDEXES[isLate ? 'afterSystemDefined' : 'beforeSystemDefined'] + position;
    return { ...fields, ...(order && { index }), [resource.at.ids[0]]: id };
  }

  private newRecord({ file, item }: Statement): Fields {
    if (file.name === PORTS) {
      throw new ToolError(
        'not_found',
        `'${textOf(item.entry.parent_id)}' has no port ${textOf(item.entry.port_idx)}.`,
      );
    }
    const { noun } = file.section.resource;
    const whole = completed(file, item.entry, this.site.builtIn);
    const lacking = file.lacks?.(whole);
    if (lacking) {
      const key = keyAt(file, lacking);
      const advice = lacking.startsWith('x_')
        ? `its ${key}. Add "${key}" to the entry`
        : `the secrets in ${key}. Add them`;
      throw new ToolError(
        'invalid',
        `The site has no ${noun} '${titleOf(file, whole)}', and a new one needs ${advice}.`,
      );
    }
    return this.withIds(file, item, typedAs(file, whole), whole);
  }

  private patchOf({ file, item }: Statement, held: SiteItem): Fields {
    const { resource } = file.section;
    const { builtIn, names } = this.site;
    const kept: Fields = pick(held.entry, file.kept);
    const [title = ''] = file.identity(item.entry);
    const resets = this.resets(file, item, held);
    const unfinished = Object.keys(kept).find(
      (field) => item.entry[field] === null && !isBlank(kept[field]),
    );
    if (unfinished) {
      const problem = `${keyAt(file, unfinished)} has no default. Give it a value, or remove the line.`;
      throw invalidAt(item.lineOf(unfinished), problem);
    }
    const isSameTitle =
      !resets && fold(titleOf(file, item.entry)) === fold(titleOf(file, held.entry));
    const entry: Fields = isSameTitle ? omit(item.entry, [title]) : item.entry;

    const present = attemptEffective(file, held.entry, builtIn);
    const emptied = pick(
      effective(file, kept, builtIn),
      Object.keys(entry).filter((field) => entry[field] === null && held.entry[field] !== null),
    );
    const wanted = resets
      ? attemptEffective(
          file,
          { ...pick(held.entry, [title]), ...kept, ...entry },
          builtIn,
          contentOf(entry) !== contentOf(held.entry),
        )
      : merged(present, { ...entry, ...emptied });
    // The file and the site may have other names for one record, so references compare as ids.
    const stored = (target: string, name: string): string =>
      only(names.idsOf(target, name)) ?? name;
    const asked = (target: string, name: string): string => this.idOf(target, name) ?? name;
    const before = mapReferences(file, present, stored);
    const after = merged(
      resets ? {} : before,
      mapReferences(file, resets ? wanted : { ...entry, ...emptied }, asked, wanted),
    );
    const unknown = this.withUnknownDefault(file).filter((field) => !entry[field]);
    const changes: Fields = omit(differences(file, after, before), unknown);
    if (Object.keys(changes).length === 0) return {};
    if (isBuiltIn(resource, held.record)) {
      throw new ToolError(
        'conflict',
        `This ${resource.noun} is built into the console and cannot be changed.`,
      );
    }
    // Only what changes must lead somewhere: a record may already name one that is gone.
    this.withIds(file, item, pick(wanted, Object.keys(changes)), wanted);
    const patch = typedAs(file, withinRecord(held.record, changes));
    refuseLostSecrets(file, patch, held.record);
    const isDefault = (field: string): boolean =>
      file.name === PORTS && resets && !(field in entry);
    return {
      // What the file states stays as stated, whatever the changes would imply.
      ...pick(
        held.record,
        resets && this.isWhole(file)
          ? []
          : Object.keys(omitBy(entry, (_, field) => hasSecret(file, held.record, field))),
      ),
      ...mapValues(patch, (value, field) => (isDefault(field) ? null : value)),
    };
  }

  /** With prune, a record that is listed by its name alone is only kept from being deleted. */
  private resets(file: FileSection, { entry }: FileItem, held: SiteItem): boolean {
    const [title] = file.identity(entry);
    if (!this.prune || !title || file.name === PORTS) return this.prune;
    const statesMore = Object.keys(entry).some((field) => field !== title);
    return statesMore || !file.kept.some((field) => field !== title && field in held.entry);
  }

  /** A default may be a record, such as the group of all APs, in a list that could not be read. */
  private withUnknownDefault(file: FileSection): string[] {
    return Object.keys(file.defaults?.({}, this.site.builtIn) ?? {}).filter((field) => {
      const target = targetAt(file, field, {});
      return !!target && !this.site.names.has(target);
    });
  }

  /** Adds what the console needs for the fields to take effect, as the plain tools do. */
  private async withEffect(
    site: Site,
    file: FileSection,
    desired: Fields,
    current?: Fields,
  ): Promise<Fields> {
    const { resource } = file.section;
    const own = pick(desired, [resource.at.ids[0], ...(file.section.order ? ['index'] : [])]);
    const fields: Fields = omit(desired, Object.keys(own));
    if (current && this.isWhole(file)) return desired;
    if (!current) {
      const whole = { ...given((await file.forNew?.(fields, site, this.vlans)) ?? {}), ...fields };
      const adjusted = await resource.adjust?.(withoutPreferences(whole), undefined, site);
      return { ...merged(adjusted ?? {}, whole), ...own };
    }
    const changes = pick(
      fields,
      Object.keys(differences(file, fields, pick(current, Object.keys(fields)))),
    );
    const stated = withoutPreferences({
      ...changes,
      ...pickBy(fields, (_, field) => hasSecret(file, fields, field)),
    });
    const adjusted = (await resource.adjust?.(stated, current, site)) ?? stated;
    return { ...adjusted, ...omit(fields, Object.keys(stated)), ...own };
  }

  /** With prune an entry is the whole record, so no implied field is added. A setting's entry is never whole. */
  private isWhole(file: FileSection): boolean {
    return this.prune && !settingKeyOf(file);
  }

  private withIds(file: FileSection, item: FileItem, fields: Fields, entry: Fields): Fields {
    const idOf = (target: string, name: string, path: string): string =>
      this.idOf(target, name) ?? this.refuseName(file, item, target, name, path);
    return mapReferences(file, fields, idOf, entry);
  }

  private idOf(target: string, name: string): string | undefined {
    // The records of a section that the caller may not list have no names, and keep their ids.
    if (!this.site.names.has(target)) return /^[\da-f:-]{17,36}$/i.test(name) ? name : undefined;
    const own = this.names.idsOf(target, name);
    return only(own.length > 0 ? own : this.site.names.idsOf(target, name));
  }

  private refuseName(
    file: FileSection,
    item: FileItem,
    target: string,
    name: string,
    path: string,
  ): never {
    const all = [...this.names.all(target), ...this.site.names.all(target)];
    const namesakes = [this.names, this.site.names]
      .map((names) => names.idsOf(target, name).map((id) => names.nameOf(target, id)))
      .find((labels) => labels.length > 1);
    // The name is not quoted, since it may be a variable that stands in the wrong place.
    const key = keyAt(file, path);
    const problem = !this.site.names.has(target)
      ? `${target} cannot be read here, so ${key} cannot name one.`
      : namesakes
        ? `The name in ${key} fits more than one of ${target}. Use '${namesakes.slice(0, 5).join("' or '")}'.`
        : `The name in ${key} is none of the ${target} in the file or on the site.${didYouMean(name, all)}`;
    throw invalidAt(item.lineOf(path), problem, 'not_found');
  }
}

function only(ids: readonly string[]): string | undefined {
  return ids.length === 1 ? ids[0] : undefined;
}

/** A console may hold a record that no tool would make. It compares as it is. */
function attemptEffective(
  file: FileSection,
  entry: Fields,
  builtIn: BuiltInName,
  throws = false,
): Fields {
  const [error, fields] = attempt(() => effective(file, entry, builtIn));
  if (error && throws) throw error;
  return fields ?? effective({ ...file, complete: undefined }, entry, builtIn);
}
