import { omitBy, toMerged } from 'es-toolkit/object';
import { UNMISTAKABLE_LENGTH } from '../changes/apply/id-map.js';
import type { Step } from '../changes/change.js';
import type { Projection } from '../changes/planned-state/projection.js';
import type { Fields } from '../common/json.js';
import type { ConsoleReader } from '../unifi/console.js';
import { type Read, relayed } from '../unifi/relayed-reader.js';
import type { Collection } from './resource.js';

/** What a step does to its record, wherever a reply shows that by `field`. */
export function projectionOf(step: Step, field: string, lists: readonly string[] = []): Projection {
  const { action, id, after, merges } = step;
  const edit = (record: Fields): Fields | undefined => {
    if (!after) return undefined;
    const merged = merges === 'deep' ? toMerged(record, after) : { ...record, ...after };
    return omitBy(merged, (_, name) => after[name] === null);
  };
  const record = { ...after, [field]: id };
  return { field, id, edit, made: action === 'create' ? { record, lists } : undefined };
}

/** A collection does not say where it reads, so its own `list` and `read` are watched to find out. */
export async function projectRecord<Reader>(
  at: Collection<Reader, never>,
  step: Step,
  unifi: ConsoleReader,
  readerOf: (unifi: ConsoleReader) => Reader,
): Promise<Projection[]> {
  const lastRead = async (read: (reader: Reader) => unknown): Promise<Read | undefined> => {
    // What comes before the last request only prepares it, such as by finding the site's id.
    let last: Read | undefined;
    const watched = relayed(unifi, (request) => (last = request).send());
    await read(readerOf(watched));
    return last;
  };
  const [field] = at.ids;
  const isShort = step.id.length < UNMISTAKABLE_LENGTH;
  if (step.action !== 'create' && !isShort) return [projectionOf(step, field)];

  const list = await lastRead((reader) => at.list?.(reader, step));
  // The last part alone, since another API of the application lists the same records under its root.
  const lists = list ? [list.path.slice(list.path.lastIndexOf('/'))] : [];
  const projection = { ...projectionOf(step, field, lists), app: list?.app };
  if (!isShort) return [projection];
  const own = await lastRead((reader) => at.read?.(reader, step.id, step));
  const parent = own ? [own.path.replace(`/${step.id}`, '')] : [];
  return [{ ...projection, only: [...lists, ...parent] }];
}
