import { omit, pick } from 'es-toolkit/object';
import type { Fields, Step, StepHandler } from '../../../../index.js';
import { settingsOf } from '../../../../internal.js';
import { ifOffered } from '../api/if-offered.js';
import { patched, readFrom } from '../collections/collection.js';
import { listToolOf } from '../resources/list-tools.js';
import { linksIn } from '../resources/references.js';
import { allRefsOf, idOf, nameOf, type Resource, type Site } from '../resources/resource.js';

type Related = Awaited<ReturnType<Required<StepHandler>['related']>>;

/** The records that a step's record will refer to, such as the groups and zones of a policy. */
export async function relatedTo(site: Site, resource: Resource, step: Step): Promise<Related> {
  if (!step.after) return [];
  const current = step.action === 'update' ? await readFrom(resource.at, site, step.id) : undefined;
  const related: Related = [];
  for (const { target, value } of linksIn(resource, patched(current ?? {}, step.after))) {
    const record = await ifOffered(site.find(target, value));
    if (!record) continue;
    const id = idOf(target, record);
    const name = nameOf(target, record) || id;
    const fields = meaningOf(target, record, resource);
    const listTool = listToolOf(target, record);
    related.push({ type: target.type, id, name, fields, secrets: target.secrets, listTool });
  }
  return related;
}

/** A zone's networks matter to a policy that names the zone, but not to another network in it. */
function meaningOf(target: Resource, record: Fields, referrer: Resource): Fields {
  const refs = Object.entries(allRefsOf(target));
  const members = target.settings ? [] : refs.map(([path]) => path);
  const peers = refs.flatMap(([path, other]) => (other === referrer ? [path] : []));
  return omit({ ...settingsOf(target, record), ...pick(record, members) }, peers);
}
