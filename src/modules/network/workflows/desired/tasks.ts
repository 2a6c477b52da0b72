import { mapValues, omit, omitBy, pick } from 'es-toolkit/object';
import { type Fields, type Step, type StepOptions, textOf, ToolError } from '../../../../index.js';
import { holdsMask, holdsSecret } from '../../../../internal.js';
import {
  type Action,
  checkFields,
  checkValues,
  creation,
  formats,
  formatted,
  idOf,
  isBlank,
  isBuiltIn,
  nameOf,
  patched,
  type Resource,
  revision,
  type Site,
  unclearable,
  withStorableBlanks,
  writable,
} from '../../core/index.js';
import { userDeletions } from '../../networks/vlans/vpn-users.js';
import { typedLike } from '../typed-text.js';
import { type Difference, fieldsToCreate, fieldsToUpdate } from './differences.js';
import type { Links } from './links.js';
import { upToDate, withDefaults } from './saved-record.js';
import { comesWithConsole, type Section } from './sections.js';

/**
 * A saved record with its references followed, its id on this site, and the record that it matches
 * there.
 */
export interface Wanted {
  readonly saved: Fields;
  readonly id: string;
  readonly existing?: Fields;
}

/** What one record needs. It is carried out whole or not at all. */
export interface Task {
  readonly action: Action;
  readonly section: Section;
  readonly name: string;
  readonly id?: string;
  /** As `id`, and for a record to be made its placeholder. */
  readonly plannedId?: string;
  /** It depends on what all the others do, so it is planned after their last try. */
  readonly isLast?: boolean;
  /**
   * Takes the site as the earlier tasks will leave it. Throws a `ToolError` if it cannot be done. No
   * steps means that the record is as saved.
   */
  readonly plan: (planned: Site) => Promise<{ steps: Step[] } & Partial<Difference>>;
  /** Steps that take the record out of the way of others, for when no order works without them. */
  readonly release?: (planned: Site) => Promise<Step[]>;
}

export interface TaskOptions {
  /** Where the record belongs, if it is missing or must move there. */
  readonly place?: Fields;
  /** Clear the fields that a desired record lacks. */
  readonly unsets: boolean;
  /**
   * The desired records are matched by id alone, and those that exist hold only the fields to set.
   * This adds what such fields need to take effect.
   */
  readonly patching?: (
    site: Site,
    section: Section,
    fields: Fields,
    current?: Fields,
  ) => Promise<Fields>;
  readonly links: Links;
}

export function deleteTask(site: Site, section: Section, record: Fields): Task {
  return {
    ...about('delete', section, record, record),
    plan: async () => ({
      steps: [
        ...(await userDeletions(site, record)),
        await site.deleteStep(section.resource, record, toolFor(section, 'delete')),
      ],
    }),
  };
}

export function writeTask(
  site: Site,
  section: Section,
  { saved: stored, existing, id }: Wanted,
  options: TaskOptions,
): Task {
  const { resource } = section;
  const { place, unsets, links, patching } = options;
  const settable = (record: Fields): Fields =>
    omit(writable(resource, record), section.ignored ?? []);

  // What this very firmware saved may hold fields that are newer than our rules.
  const isNative = unsets && idOf(resource, stored) !== '';
  const check = async (fields: Fields): Promise<void> => {
    if (resource.at.api === 'v2' && !isNative) await checkFields(site, resource, fields);
    await checkValues(site, resource, fields);
  };

  const create = async (saved: Fields): ReturnType<Task['plan']> => {
    refuseUnmakeable(section, saved);
    const difference = fieldsToCreate(section, withTypesOf({ enabled: true }, settable(saved)));
    refuseIncomplete(section, difference.left);
    const fields = formatted(resource, difference.fields);
    await check(fields);
    // Another firmware may know these. Where this one drops them, the record is still of use.
    const writeOnly = [...(resource.writeOnly ?? []), ...unknownIn(resource, fields)];
    const placeholder = existing ? `<moved ${resource.noun} ${id}>` : id;
    const stepOf = (own: Fields): Step => ({
      ...creation({ ...resource, writeOnly }, own, {
        id: placeholder,
        ...toolFor(section, 'create'),
      }),
      context: place,
    });
    const steps = (await section.steps?.(site, fields, stepOf)) ?? [stepOf(fields)];
    return {
      ...difference,
      steps: existing ? [await site.deleteStep(resource, existing), ...steps] : steps,
    };
  };

  const update = async (saved: Fields, current: Fields): ReturnType<Task['plan']> => {
    if (isBuiltIn(resource, current)) return { steps: [] };
    refuseUnresolved(saved);
    const held = settable(links.withMainIds(current));
    const wanted = settable(saved);
    const lacking = section.vital?.filter(
      (field) => !held[field] && holdsMask(pick(wanted, [field])),
    );
    refuseIncomplete(section, lacking ?? []);
    const { fields: patch } = fieldsToUpdate(section, wanted, held, false);
    // Only what differs is read as a person typed it: a console may hold what no format takes.
    const typed = { ...wanted, ...formatted(resource, withTypesOf(held, patch)) };
    const difference = fieldsToUpdate(section, typed, held, unsets);
    const left = [
      ...unknownIn(resource, difference.fields).filter((field) => !(field in current)),
      ...unclearable(resource, current, difference.fields),
    ];
    const storable = withStorableBlanks(resource, current, omit(difference.fields, left));
    const fields = omitBy(
      storable,
      (value, field) => isBlank(difference.fields[field]) && value === current[field],
    );
    await check(fields);
    const differs = Object.keys(fields).length > 0;
    const steps = async (): Promise<Step[]> =>
      (await section.updates?.(site, current, fields)) ?? [revision(resource, current, fields)];
    return {
      ...difference,
      fields,
      left: [...difference.left, ...left],
      steps: differs ? await steps() : [],
    };
  };

  const wholeRecord = async (planned: Site, current?: Fields): Promise<Fields> => {
    if (!patching) return stored;
    const held = current && links.withMainIds(current);
    const fields = await patching(planned, section, stored, held);
    // A stored secret is not written again.
    const kept = omitBy(held ?? {}, (value, field) => holdsSecret(field, value, resource.secrets));
    return place ? patched(kept, fields) : { ...kept, ...fields };
  };

  let current = existing;
  return {
    ...about(existing ? 'update' : 'create', section, { ...existing, ...stored }, existing),
    plannedId: id,
    async plan(planned) {
      const saved = await upToDate(planned, section, await wholeRecord(planned, current), links);
      if (!current || place) return create(await withDefaults(planned, resource, saved));
      const lacking = unsets
        ? Object.keys(settable(current)).filter((field) => !(field in saved))
        : [];
      if (lacking.length === 0) return update(saved, current);
      const defaults = pick(await withDefaults(planned, resource, saved), lacking);
      return update({ ...saved, ...defaults }, current);
    },
    async release(planned) {
      if (!existing || current !== existing || !section.release) return [];
      const patch = section.release(existing, await planned.list(resource));
      current = { ...existing, ...patch };
      return [revision(resource, existing, patch)];
    },
  };
}

/** The fields that no known console has. The classic API drops them without a word. */
function unknownIn({ at: { api, rules } }: Resource, fields: Fields): string[] {
  return api === 'classic' && rules ? Object.keys(fields).filter((field) => !rules.has(field)) : [];
}

function about(
  action: Action,
  section: Section,
  record: Fields,
  held?: Fields,
): Omit<Task, 'plan'> {
  const name = nameOf(section.resource, record) || section.keyOf(record);
  return { action, section, name, id: held && idOf(section.resource, held) };
}

/** Where no tool makes or deletes such records, the right to change them stands for it. */
function toolFor({ resource: { tools } }: Section, action: Action): StepOptions {
  return tools[action] ? {} : { tool: tools.update };
}

/** An editor may turn a number or a flag into text, and a console would take "false" for on. */
function withTypesOf(held: Fields, fields: Fields): Fields {
  return mapValues(fields, (value, field) => {
    const type = typeof held[field];
    if (typeof value !== 'string' || value === '' || !['number', 'boolean'].includes(type))
      return value;
    const expected = type === 'number' ? 'a number' : 'true or false';
    const typed = typedLike(value, held[field]);
    return formats.format(expected, () => (typeof typed === type ? typed : undefined))(
      value,
      field,
    );
  });
}

function refuseUnmakeable(section: Section, saved: Fields): void {
  refuseUnresolved(saved);
  if (!comesWithConsole(section, saved)) return;
  throw new ToolError(
    'unsupported',
    `Only the console itself makes this ${section.resource.noun}.`,
  );
}

function refuseIncomplete({ vital = [], resource }: Section, left: readonly string[]): void {
  const missing = left.find((field) => [...vital, ...(resource.required ?? [])].includes(field));
  if (missing === undefined) return;
  const advice = 'Type it into the backup in place of the mask';
  throw new ToolError('invalid', `It cannot be made without its ${missing}. ${advice}.`);
}

/** The Python server listed there the references that it could not name. */
function refuseUnresolved({ unresolved }: Fields): void {
  if (Object.keys(unresolved ?? {}).length === 0) return;
  const list = textOf(unresolved) || JSON.stringify(unresolved);
  throw new ToolError('invalid', `The backup lacks some of its references: ${list.slice(0, 200)}.`);
}
