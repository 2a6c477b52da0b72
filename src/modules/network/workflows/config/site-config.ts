import { groupBy } from 'es-toolkit/array';
import { once } from 'es-toolkit/function';
import { mapValues, omit, omitBy } from 'es-toolkit/object';
import {
  type Fields,
  isFields,
  textOf,
  type ToolCall,
  ToolError,
  valueAt,
} from '../../../../index.js';
import {
  fold,
  inTurns,
  isSecretKey,
  isUnsetOrOff,
  mapPausing,
  type Pausable,
  redact,
  takeTurns,
} from '../../../../internal.js';
import { knownFields, unknownFields } from '../../../../field-rules/index.js';
import { idOf, idsOf, isBuiltIn, mayListAll, type Site, writable } from '../../core/index.js';
import { portOverrides } from '../../devices/ports/port-overrides.js';
import { inOrder } from '../../firewall/policies/evaluation-order.js';
import {
  comesWithConsole,
  readSections,
  type Section,
  type SiteRecords,
} from '../desired/sections.js';
import { mapReferences, shortEntry } from './entries.js';
import { contentOf, identityOf, titleOf } from './entry-keys.js';
import type { BuiltInName } from './file-rules.js';
import { DEVICES, deviceSection, type FileSection } from './file-sections.js';
import { Names } from './names.js';

/** What a file says of a record beside its fields. */
interface Marks {
  /** Tells it from others of the same name. References use it. */
  readonly label?: string;
  /** The console's own name for a record that it came with, which stays when that is renamed. */
  readonly built_in?: string;
  /** A policy that runs after the console's own. */
  readonly after_built_in?: boolean;
}

export interface Item extends Marks {
  readonly entry: Fields;
}

export interface SiteItem extends Item {
  readonly id: string;
  /** As the console holds it, secrets included. */
  readonly record: Fields;
}

export interface SiteConfig {
  /** In the order of an export. A section that the site lacks, or the caller may not list, is missing. */
  readonly items: ReadonlyMap<FileSection, readonly SiteItem[]>;
  readonly withheld: readonly FileSection[];
  /** The sections that were asked for, and that this firmware or firewall model does not have. */
  readonly lacking: readonly FileSection[];
  readonly records: SiteRecords;
  readonly names: Names;
  readonly builtIn: BuiltInName;
}

/** Made on first use, since that takes some milliseconds. */
const collator = once(() => new Intl.Collator('en', { numeric: true }));

/** The sections of a site as a file states them. Also reads those that they refer to. */
export async function readSiteConfig(
  site: Site,
  all: readonly FileSection[],
  call: Pick<ToolCall, 'mayRead'>,
  asked: readonly FileSection[] = all,
): Promise<SiteConfig> {
  const needed = withTargets(all, asked);
  const readable = needed.filter((file) => file.mayRead(call));
  const hasPorts = readable.some(({ section }) => section.resource === portOverrides);
  const devices = deviceSection();
  const namesDevices = hasPorts && mayListAll(call, devices.resource);
  const records = await readSections(site, [
    ...(namesDevices ? [devices] : []),
    ...readable.map(({ section }) => section),
  ]);

  const names = new Names();
  nameDevices(names, devices, records.get(devices));
  const offered = readable.flatMap((file) => {
    const held = records.get(file.section);
    return held ? [[file, held] as const] : [];
  });
  // A console that is starting up may answer with empty lists, and a file of those would prune all.
  if (offered.some(([{ name }, held]) => name === 'networks' && held.length === 0))
    throw new ToolError(
      'console',
      'The console lists no network, not even the one that it came with.',
    );
  // Namesakes are told apart by their fields, which name other records in turn.
  for (const [file, held] of offered) {
    names.open(file.name);
    for (const record of held) {
      await takeTurns();
      names.add(file.name, titleOf(file, redact(record)), idsOf(file.section.resource, record));
    }
  }
  const builtInIds = new Map(
    offered.map(([{ name, section }, held]) => {
      const record = held.find((each) => comesWithConsole(section, each));
      return [name, record && idOf(section.resource, record)];
    }),
  );
  const builtIn: BuiltInName = (section) => names.nameOf(section, builtInIds.get(section) ?? '');
  const itemOf = (file: FileSection, record: Fields): SiteItem => ({
    id: idOf(file.section.resource, record),
    record,
    entry: shortEntry(file, namedFields(file, record, names), builtIn),
    ...(!!record.attr_hidden_id && { built_in: textOf(record.attr_hidden_id) }),
    ...(file.section.order?.sectionOf(record) === 'afterSystemDefined' && { after_built_in: true }),
  });
  const labels = new Map<Fields, string>();
  for (const [file, held] of offered) {
    const labelling = labelsOf(file, held, names, (each) => itemOf(file, each).entry);
    for (const [record, label] of await inTurns(labelling)) {
      labels.set(record, label);
      names.add(file.name, label, idsOf(file.section.resource, record));
    }
  }
  const items = new Map<FileSection, SiteItem[]>();
  for (const [file, held] of offered.filter(([each]) => asked.includes(each))) {
    const listed = file.section.order ? inOrder(held) : held;
    const labelled = (record: Fields): SiteItem => ({
      ...itemOf(file, record),
      label: labels.get(record),
    });
    items.set(file, sorted(file, await inTurns(mapPausing(listed, labelled))));
  }
  const withheld = asked.filter((file) => !readable.includes(file));
  const lacking = asked.filter((file) => readable.includes(file) && !records.get(file.section));
  return { items, withheld, lacking, records, names, builtIn };
}

/** Whether an export has the record. The console's own cannot be changed, so they are only named. */
export function isExported({ section }: FileSection, { record }: SiteItem): boolean {
  return !isBuiltIn(section.resource, record);
}

/** A record's fields that a file has, with names for ids and without secrets. */
function namedFields(file: FileSection, record: Fields, names: Names): Fields {
  const { resource } = file.section;
  const known = knownFields(file.fields, file.view?.(record) ?? record);
  // A private key is nothing but its secret and its network.
  const open = withoutSecrets(omit(known, ['private_preshared_keys']), resource.secrets);
  return mapReferences(file, redact(open), (target, id, path) => {
    // The console keeps the id of a deleted record in such a list, to no effect.
    const isIdle = !!resource.looseRefs?.[path] && Array.isArray(record[path]) && names.has(target);
    return names.nameOf(target, id) ?? (isIdle ? undefined : id);
  });
}

/** The paths of the fields that are set on a record, and that this release does not know. */
export function unknownIn({ section, only }: FileSection, record: Fields): string[] {
  const { resource } = section;
  if (only || !resource.at.rules) return [];
  const own = omitBy(
    writable(resource, record),
    (value, field) => isUnsetOrOff(value) || isSecretKey(field),
  );
  return unknownFields(resource.at.rules, own);
}

export function withoutSecrets(fields: Fields, secrets?: readonly string[]): Fields {
  const inside = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(inside);
    return isFields(value) ? withoutSecrets(value, secrets) : value;
  };
  const isDropped = (value: unknown, field: string): boolean =>
    value === null || (isSecretKey(field, secrets) && typeof value !== 'boolean');
  return mapValues(omitBy(fields, isDropped), inside);
}

/** Records that share an identity are numbered by their fields, so that equal sites give equal files. */
function* labelsOf(
  file: FileSection,
  records: readonly Fields[],
  names: Names,
  entryOf: (record: Fields) => Fields,
): Pausable<[Fields, string][]> {
  if (file.identity({}).length === 0) return [];
  const identities = yield* mapPausing(records, (record) => identityOf(file, redact(record)));
  const groups = Object.values(groupBy(records, (_, place) => identities[place] ?? ''));
  const labels = yield* mapPausing(groups, (group) => {
    const [first = {}] = group;
    if (group.length === 1 && titleOf(file, first).trim() !== '') return [];
    const contents = group.map((record) => ({ record, content: contentOf(entryOf(record)) }));
    let number = 0;
    return contents
      .sort((one, other) => compareText(one.content, other.content))
      .map(({ record }): [Fields, string] => {
        const stem = titleOf(file, redact(record)).trim() || file.section.resource.noun;
        do number += 1;
        while (names.idsOf(file.name, `${stem} (${number})`).length > 0);
        return [record, `${stem} (${number})`];
      });
  });
  return labels.flat();
}

/** A device that shares its name goes by its MAC. */
function nameDevices(names: Names, { resource }: Section, devices?: readonly Fields[]): void {
  if (!devices) return;
  names.open(DEVICES);
  const groups = groupBy(devices, ({ name }) => `:${fold(textOf(name))}`);
  for (const group of Object.values(groups)) {
    for (const device of group) {
      const name = group.length === 1 && redact(textOf(device.name));
      names.add(DEVICES, name || textOf(device.mac), idsOf(resource, device));
    }
  }
}

/** Where order matters, the records of each list keep theirs. */
function sorted(file: FileSection, items: readonly SiteItem[]): SiteItem[] {
  const keyed = items.map((item) => {
    const paths = [
      ...(file.sortBy ?? []),
      ...(file.section.order ? [] : file.identity(item.entry)),
    ];
    const keys = paths.map((path) => textOf(valueAt(item.entry, path)));
    return { item, keys: file.section.order ? keys : [...keys, item.label ?? ''] };
  });
  const compare = (one: string[], other: string[]): number =>
    one.reduce((order, key, index) => order || compareText(key, other[index] ?? ''), 0);
  return keyed.sort((one, other) => compare(one.keys, other.keys)).map(({ item }) => item);
}

export function compareText(one: string, other: string): number {
  return collator().compare(one, other) || Number(one > other) - Number(one < other);
}

function withTargets(all: readonly FileSection[], asked: readonly FileSection[]): FileSection[] {
  const needed = new Set(asked);
  for (const { refs } of needed) {
    const targets = Object.values(refs).flatMap((target) =>
      typeof target === 'string' ? target : ['networks', 'client_groups'],
    );
    for (const file of all) if (targets.includes(file.name)) needed.add(file);
  }
  return all.filter((file) => needed.has(file));
}
