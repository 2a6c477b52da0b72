import { without } from 'es-toolkit/array';
import {
  type Fields,
  type Impact,
  type Step,
  type StepOptions,
  textOf,
} from '../../../../index.js';
import type { Action, Equality, RecordDescription } from '../../../../internal.js';
import type { SiteApi, SiteWriter } from '../api/site-api.js';
import type { Collection } from '../collections/collection.js';
import type { Format } from '../values/formats.js';

export { type Action, idOf, nameOf, writable } from '../../../../internal.js';

type Awaitable<T> = T | Promise<T>;

/** A record, or its id or unique name. */
export type Target = Fields | string;

/** Reads a site's described records, and makes steps that would change them. It cannot write. */
export interface Site extends SiteApi {
  /** Steps that are planned but not applied. Lists show the records as these will leave them. */
  readonly pending: readonly Step[];
  after(steps: readonly Step[]): Site;
  /** Whether a pending step writes this record. */
  isPlanned(type: string, id: string): boolean;
  list(resource: Resource): Promise<Fields[]>;
  /** The listed records that hold the same as this one in any of these fields. */
  sharing(resource: Resource, record: Fields, fields: readonly string[]): Promise<Fields[]>;
  /** Empty where this firmware, firewall model or credential has no such records. */
  listIfAny(resource: Resource): Promise<Fields[]>;
  get(resource: Resource, target: Target): Promise<Fields>;
  /** As `get`, but undefined where no record, or more than one, fits. */
  find(resource: Resource, reference: string): Promise<Fields | undefined>;
  /** As `get`, but first refuses a resource that this site cannot write. */
  getToWrite(resource: Resource, target: Target): Promise<Fields>;
  createStep(resource: Resource, fields: Fields, options?: StepOptions): Promise<Step>;
  updateStep(
    resource: Resource,
    target: Target,
    patch: Fields,
    options?: StepOptions,
  ): Promise<Step>;
  deleteStep(resource: Resource, target: Target, options?: StepOptions): Promise<Step>;
}

/** One write to one record, as a resource's hooks see it. */
export interface Edit {
  /** The site as the change's earlier steps will have left it. */
  readonly site: Site;
  /** Undefined for a create. */
  readonly before?: Fields;
  /** The whole record once written. Undefined for a delete. */
  readonly after?: Fields;
  /** Whether any of these fields gets another value. A create or delete changes all that are set. */
  readonly changes: (...fields: string[]) => boolean;
}

export interface Draft extends Edit {
  readonly after: Fields;
  /** The resource's other records. */
  readonly others: readonly Fields[];
}

/** Paths to the fields that hold other records' ids. `a.b` reaches into objects and arrays. */
type Refs = Readonly<Record<string, Resource>>;

/** What Network adds to a record's description, for its tools, backups and restores. `type` is unique. */
export interface Resource extends RecordDescription<SiteApi, SiteWriter> {
  readonly at: Collection;
  /** The id's key in envelopes. Defaults to `{type}_id`. */
  readonly idKey?: string;
  /** Its key in backups and drift specs. Without one, it is in neither. */
  readonly section?: string;
  /**
   * The tool that lists the records. Backups and previews hide them from a caller who is denied it.
   * Defaults to `list_{section}`, else `list_{type}s`.
   */
  readonly listTool?: string;
  /** The fields that list rows and delete previews show. */
  readonly summary: readonly string[];
  /** What else a caller may name a record by, such as its address. */
  readonly otherNames?: (record: Fields) => readonly unknown[];
  /** The console's field for a name that callers use, mostly that of the create tool's argument. */
  readonly fieldNames?: Readonly<Record<string, string>>;
  /** Paths to fields that hold a MAC or an address, and how to find that from a name. */
  readonly lookups?: Readonly<Record<string, (site: Site, name: string) => Promise<string>>>;
  /** Objects that an update replaces, because their shape goes by their kind. Others are merged. */
  readonly replacedWhole?: readonly string[];
  /** Fields that cannot be left empty. */
  readonly required?: readonly string[];
  /** An update may name only the record's own fields and those in `summary` or `formats`. */
  readonly strict?: boolean;
  readonly formats?: Readonly<Record<string, Format>>;
  /** As `formats`, for a caller's values alone: an undo may put back what the console had stored. */
  readonly inputFormats?: Readonly<Record<string, Format>>;
  /** These take a name as well as an id, must exist, and keep their target from being deleted. */
  readonly refs?: Refs;
  /** As `refs`, but the console lets the target be deleted. */
  readonly looseRefs?: Refs;
  /** Another API's view of the same records. The `refs` of that resource count for both. */
  readonly viewOf?: Resource;
  /** Each secret that the console presents to a server, with the fields that choose that server. */
  readonly sentTo?: Readonly<Record<string, readonly string[]>>;
  /** Whether the console manages this record itself. Defaults to its `attr_no_edit` flag. */
  readonly isBuiltIn?: (record: Fields) => boolean;
  /** Throws an 'unsupported' error where the site has no such records, or cannot write them. */
  readonly requires?: (site: Site, purpose: 'read' | 'write') => Awaitable<void>;
  /** Completes a caller's patch with what the console needs for it to take effect. */
  readonly adjust?: (patch: Fields, current: Fields | undefined, site: Site) => Awaitable<Fields>;
  /** For a resource of thousands: `validate` gets only the others that share one of these fields. */
  readonly unique?: readonly string[];
  /** Throws what the console would refuse or get wrong. Runs for undo and restore too. */
  readonly validate?: (draft: Draft) => Awaitable<void>;
  /** Turns the fields that an earlier release stored in a step or backup into today's. */
  readonly migrate?: (fields: Fields, site: Site) => Awaitable<Fields>;
  /** Replaces the plain inverse of a step, where undoing it takes other or further steps. */
  readonly inverse?: (step: Step, site: Site) => Promise<Step[]>;
  readonly impact?: (edit: Edit) => Awaitable<Impact>;
}

/** The usual three tool names. */
export function crud(stem: string): Record<Action, string> {
  return { create: `create_${stem}`, update: `update_${stem}`, delete: `delete_${stem}` };
}

/** Every id by which other records may know this one. */
export function idsOf(resource: Resource, record: Fields): string[] {
  return resource.at.ids.map((field) => textOf(record[field])).filter(Boolean);
}

export function isBuiltIn(resource: Resource, record: Fields): boolean {
  return resource.isBuiltIn?.(record) ?? record.attr_no_edit === true;
}

/** Network's lists are sets, unless a resource says otherwise. */
export function equalityOf({ unorderedLists = true }: Resource): Equality {
  return { unorderedLists };
}

/** The fields of a patch that would have a stored secret sent elsewhere, each with that secret. */
export function redirections(
  { sentTo = {} }: Resource,
  current: Fields,
  patch: Fields,
): { field: string; secret: string }[] {
  return Object.entries(sentTo)
    .filter(([secret]) => !isBlank(current[secret]) && !(secret in patch))
    .flatMap(([secret, fields]) => fields.map((field) => ({ field, secret })))
    .filter(({ field }) => field in patch && textOf(patch[field]) !== textOf(current[field]));
}

/** Undefined, and the empty values that consoles and tool defaults use for "not set". */
export function isBlank(value: unknown): boolean {
  return value === undefined || value === null || value === '';
}

/** Whether other records may know this one by that id. */
export function hasId(resource: Resource, record: Fields, id: unknown): boolean {
  return idsOf(resource, record).includes(textOf(id));
}

/** Every field that refers to another record, whether or not it keeps that from being deleted. */
export function allRefsOf({ refs, looseRefs }: Resource): Refs {
  return { ...refs, ...looseRefs };
}

/** Whether an edit changes any field but these. */
export function changesMoreThan({ before, after, changes }: Edit, ...harmless: string[]): boolean {
  return changes(...without(Object.keys({ ...before, ...after }), ...harmless));
}
