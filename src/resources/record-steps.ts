import type { Step, StepTarget } from '../changes/change.js';
import { createStep, deleteStep, updateStep } from '../changes/steps.js';
import { ToolError } from '../common/errors.js';
import type { Fields } from '../common/json.js';
import { type Action, idOf, nameOf, type RecordDescription, writable } from './resource.js';

type Described = RecordDescription & Pick<Step, 'kind'>;

/** What one step has other than its resource says. A `tool` stands for the step and its inverse. */
export type StepOptions = Partial<Pick<StepTarget, 'tool' | 'id' | 'context' | 'irreversible'>>;

const UNDONE_BY = { create: 'delete', update: 'update', delete: 'create' } as const;
const WRITTEN_BY = { create: 'create', update: 'update', delete: 'remove' } as const;

/** Its `id` is a placeholder, by which later steps refer to the record. */
export function createRecordStep(
  resource: Described,
  fields: Fields,
  options: StepOptions = {},
): Step {
  const id = options.id ?? `<new ${resource.noun} ${nameOf(resource, fields)}>`;
  return createStep({ ...targetOf(resource, fields, 'create', options), id }, fields);
}

export function updateRecordStep(
  resource: Described,
  current: Fields,
  patch: Fields,
  options?: StepOptions,
): Step {
  const merges = resource.at.mergesNested ? 'deep' : 'top';
  return updateStep(targetOf(resource, current, 'update', options), current, patch, { merges });
}

export function deleteRecordStep(resource: Described, record: Fields, options?: StepOptions): Step {
  return deleteStep(targetOf(resource, record, 'delete', options), writable(resource, record));
}

export function targetOf(
  resource: Described,
  record: Fields,
  action: Action,
  options: StepOptions = {},
): StepTarget {
  const { kind, type, noun, at, secrets, writeOnly, unorderedLists } = resource;
  const tools = resource.toolsOf?.(record) ?? resource.tools;
  const tool = options.tool ?? tools[action];
  const lacks = (field: string): ToolError =>
    new ToolError('unsupported', `Cannot ${action} this ${noun}: its resource has no ${field}.`);
  if (!tool) throw lacks(`tools.${action}`);
  if (!at[WRITTEN_BY[action]]) throw lacks(`at.${WRITTEN_BY[action]}`);
  if (!at.list && !at.read) throw lacks('at.list or at.read');
  const undo = UNDONE_BY[action];
  const noUndo = at[WRITTEN_BY[undo]] ? undefined : `This server cannot ${undo} this ${noun}.`;
  const id = idOf(resource, record);
  return {
    kind,
    tool,
    undoTool: options.tool ?? tools[undo],
    type,
    name: nameOf(resource, record) || id || noun,
    id,
    context: options.context,
    secrets,
    writeOnly,
    unorderedLists,
    irreversible: options.irreversible ?? resource.irreversible?.[action] ?? noUndo,
  };
}
