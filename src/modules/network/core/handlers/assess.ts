import { isEqual } from 'es-toolkit/predicate';
import {
  type Fields,
  type Impact,
  type Reference,
  type Step,
  ToolError,
} from '../../../../index.js';
import { gone, inBackground, InUseError, secretsIn, sideBySide } from '../../../../internal.js';
import { patched, readFrom } from '../collections/collection.js';
import { storageWarnings } from '../planning/console-rules.js';
import { formatted } from '../planning/prepare.js';
import { listToolOf } from '../resources/list-tools.js';
import { allIdsOf, linksIn, type Referrer, referrersOf } from '../resources/references.js';
import {
  type Edit,
  idOf,
  isBlank,
  isBuiltIn,
  nameOf,
  type Resource,
  type Site,
} from '../resources/resource.js';

/** Refuses a step that the console would refuse or get wrong, and says what else it touches. */
export async function assess(
  site: Site,
  resource: Resource,
  step: Step,
  resources: readonly Resource[],
): Promise<Impact> {
  const [, before] = await sideBySide([
    resource.requires?.(site, 'write'),
    step.action === 'create' ? undefined : editable(site, resource, step),
  ]);
  const after = step.after ? patched(before ?? {}, step.after) : undefined;
  // A written secret always counts as changed, or a preview would tell whether a guess is right.
  const writesSecret = (field: string): boolean =>
    secretsIn({ [field]: step.after?.[field] }, resource.secrets).some(Boolean);
  const changes = (...fields: string[]): boolean =>
    fields.some((field) => writesSecret(field) || !isEqual(before?.[field], after?.[field]));
  const edit = { site, before, after, changes };
  // Begun now to share the validation's round trip, and awaited once the step is known to be valid.
  const finding = inBackground(impactOf(resource, edit));
  const [, found = []] = await sideBySide([
    after && validate(resource, step, { ...edit, after }),
    before && referrersOf(site, resources, resource, allIdsOf(site, resource, before)),
  ]);
  const referrers = found.filter(
    (referrer) => !isDeletedThroughOtherApi(site, resources, referrer),
  );
  if (!after) refuseIfInUse(resource, step, referrers);
  const impact = await finding;
  const warnings = [...(impact?.warnings ?? []), ...storageWarnings(step)];
  const references = referrers.map(describeReferrer);
  return { references, ...impact, warnings };
}

async function impactOf(resource: Resource, edit: Edit): Promise<Impact | undefined> {
  return resource.impact?.(edit);
}

async function editable(site: Site, resource: Resource, step: Step): Promise<Fields> {
  const isPlanned = site.isPlanned(step.type, step.id);
  const held = isPlanned ? site.find(resource, step.id) : readFrom(resource.at, site, step.id);
  const record = (await held) ?? gone(resource, step);
  if (isBuiltIn(resource, record) || (step.action === 'delete' && record.attr_no_delete === true)) {
    const problem = `The ${resource.noun} '${step.name}' is built into the console`;
    throw new ToolError('conflict', `${problem} and cannot be ${step.action}d.`);
  }
  return record;
}

async function validate(
  resource: Resource,
  step: Step,
  edit: Edit & { after: Fields },
): Promise<void> {
  const { site, before, after, changes } = edit;
  const empty = resource.required?.find(
    (field) => isBlank(after[field]) && (!before || changes(field)),
  );
  if (empty) throw new ToolError('invalid', `The ${resource.noun}'s ${empty} cannot be empty.`);
  formatted(resource, step.after ?? {});

  const held = linksIn(resource, before ?? {}).map((link) => link.value);
  for (const { target, value } of linksIn(resource, after)) {
    if (!held.includes(value)) await site.get(target, value);
  }
  if (!resource.validate) return;
  const { unique } = resource;
  const records = await (unique ? site.sharing(resource, after, unique) : site.list(resource));
  const others = records.filter((other) => idOf(resource, other) !== step.id);
  await resource.validate({ ...edit, others });
}

/** The two APIs give one record different ids, so only the name ties an earlier step to it. */
function isDeletedThroughOtherApi(
  site: Site,
  resources: readonly Resource[],
  referrer: Referrer,
): boolean {
  const counterpart = resources.find(({ viewOf }) => viewOf === referrer.resource);
  const name = nameOf(referrer.resource, referrer.record);
  if (!counterpart) return false;
  return site.pending.some(
    (step) => !step.after && step.type === counterpart.type && step.name === name,
  );
}

function refuseIfInUse({ noun }: Resource, step: Step, referrers: readonly Referrer[]): void {
  const users = referrers
    .filter((referrer) => referrer.blocksDelete)
    .map((user) => ({ ...describeReferrer(user), noun: user.resource.noun }));
  if (users.length > 0) throw new InUseError(`${noun} '${step.name}'`, users);
}

export function describeReferrer({
  resource,
  record,
}: Pick<Referrer, 'resource' | 'record'>): Required<Reference> {
  const id = idOf(resource, record);
  const name = nameOf(resource, record) || id;
  return { type: resource.type, name, id, listTool: listToolOf(resource, record) };
}
