import { omitBy, toMerged } from 'es-toolkit/object';
import { UNMISTAKABLE_LENGTH } from '../changes/apply/id-map.js';
import type { Step } from '../changes/change.js';
import type { Projection } from '../changes/sets/projection.js';
import type { Fields } from '../common/json.js';
import type { ConsoleReader } from '../unifi/console.js';
import { relayed } from '../unifi/relayed-reader.js';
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
  const pathsOf = async (read: (reader: Reader) => unknown): Promise<string[]> => {
    const paths: string[] = [];
    const watched = relayed(unifi, ({ path, send }) => {
      paths.push(path);
      return send();
    });
    await read(readerOf(watched));
    // What comes before the last request only prepares it, such as by finding the site's id.
    return paths.slice(-1);
  };
  const [field] = at.ids;
  const isCreate = step.action === 'create';
  const isShort = step.id.length < UNMISTAKABLE_LENGTH;
  const lists = isCreate || isShort ? await pathsOf((reader) => at.list?.(reader, step)) : [];
  const projection = projectionOf(step, field, lists);
  if (!isShort) return [projection];
  const own = await pathsOf((reader) => at.read?.(reader, step.id, step));
  return [{ ...projection, only: [...lists, ...own.map(parentOf)] }];
}

function parentOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/')) || path;
}
