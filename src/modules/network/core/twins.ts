import { filterAsync } from 'es-toolkit/array';
import { type Fields, ToolError } from '../../../index.js';
import { hasId, idOf, nameOf, type Resource } from './resource.js';
import type { Site } from './site.js';

/** The record that callers mean by an id from a list of the other API's view. */
export async function twinWithId(
  site: Site,
  resource: Resource,
  twinOf: Resource,
  records: readonly Fields[],
  id: string,
): Promise<Fields | undefined> {
  if (records.some((record) => idOf(resource, record) === id)) return undefined;
  const twin = (await site.listIfAny(twinOf)).find((record) => hasId(twinOf, record, id));
  if (!twin) return undefined;
  const name = nameOf(twinOf, twin);
  const linked = records.find((record) => idOf(resource, record) === twin.external_id);
  if (linked) return linked;
  const namesakes = records.filter((record) => nameOf(resource, record) === name);
  const matches =
    namesakes.length > 1
      ? await filterAsync(
          namesakes,
          async (record) => (await resource.isTwin?.(record, twin, site)) ?? true,
        )
      : namesakes;
  if (matches.length <= 1) return matches[0];
  const ids = matches.slice(0, 20).map((record) => idOf(resource, record));
  throw new ToolError(
    'invalid',
    `The name '${name}' fits ${matches.length} records. Give the ${resource.noun}'s Integration API id: ${ids.join(', ')}.`,
  );
}
