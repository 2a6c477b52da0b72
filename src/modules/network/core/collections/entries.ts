import { omit } from 'es-toolkit/object';
import { entryRules } from '../../../../field-rules/index.js';
import { type Fields, recordsIn, textOf, ToolError } from '../../../../index.js';
import type { SiteApi, SiteWriter } from '../api/site-api.js';
import { type Collection, idIn, patched, readFrom } from './collection.js';

export function entryId(parentId: unknown, key: unknown): string {
  return `${textOf(parentId)}/${textOf(key)}`;
}

/**
 * The entries of an array inside other records, such as `port_overrides`, as records of their own:
 * each gains a `parent_id`, and an `_id` made of that and its `key` field. The console replaces the
 * whole array, so a write reads it afresh and sends the other entries back untouched.
 */
export function entries(parents: Collection, field: string, key: string): Collection {
  const entriesOf = (parent: Fields = {}): Fields[] => {
    const parent_id = idIn(parents, parent);
    return recordsIn(parent[field]).map((entry) => ({
      _id: entryId(parent_id, entry[key]),
      parent_id,
      ...entry,
    }));
  };

  const put = async (site: SiteWriter, target: Fields, replacement: Fields[]): Promise<unknown> => {
    const parentId = textOf(target.parent_id);
    const parent = await readFrom(parents, site, parentId);
    if (!parent) throw new ToolError('not_found', `The console no longer has '${parentId}'.`);
    return parents.update(site, parent, { [field]: replaced(parent, target, replacement) });
  };

  const replaced = (parent: Fields, target: Fields, replacement: Fields[]): Fields[] => {
    const held = recordsIn(parent[field]);
    const found = held.findIndex((entry) => textOf(entry[key]) === textOf(target[key]));
    const stored = replacement.map((entry) => omit(entry, ['_id', 'parent_id']));
    return held.toSpliced(found === -1 ? held.length : found, 1, ...stored);
  };

  const read = async (site: SiteApi, id: string): Promise<Fields | undefined> => {
    const parent = await readFrom(parents, site, id.slice(0, id.indexOf('/')));
    return entriesOf(parent).find((entry) => entry._id === id);
  };

  const rules = entryRules(parents.rules, field);
  return {
    api: parents.api,
    ids: ['_id'],
    assigned: [],
    rules: rules && new Map([...rules, ['parent_id', 'any']]),
    list: async (site) => (await parents.list(site)).flatMap((parent) => entriesOf(parent)),
    read,
    async project({ action, id, after }, _idField, site) {
      const target = action === 'create' ? after : await read(site, id);
      if (!target) return [];
      const replacement = after ? [patched(target, after)] : [];
      const edit = (parent: Fields): Fields => ({
        ...parent,
        [field]: replaced(parent, target, replacement),
      });
      return [{ field: parents.ids[0], id: textOf(target.parent_id), edit }];
    },
    create: async (site, fields) => {
      await put(site, fields, [fields]);
      return entryId(fields.parent_id, fields[key]);
    },
    update: (site, current, patch) => put(site, current, [patched(current, patch)]),
    remove: (site, current) => put(site, current, []),
  };
}
