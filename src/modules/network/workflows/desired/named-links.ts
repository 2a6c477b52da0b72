import { omit } from 'es-toolkit/object';
import { type Fields, isFields } from '../../../../index.js';
import { allRefsOf, isBlank, mapAt, type Resource } from '../../core/index.js';

/** The other spelling of one reference, or undefined to leave its field as it is. */
type Respell = (target: Resource, value: unknown) => unknown;

const nameKey = (idKey: string): string => idKey.replace(/_id(s?)$/, '_name$1');

/** `zone_id` as `zone_name` and `network_ids` as `network_names`. */
export function withNames(resource: Resource, record: Fields, nameOf: Respell): Fields {
  return withOtherKeys(resource, record, nameOf, (key) => [key, nameKey(key)]);
}

export function withIds(resource: Resource, record: Fields, idOf: Respell): Fields {
  return withOtherKeys(resource, record, idOf, (key) => [nameKey(key), key]);
}

function withOtherKeys(
  resource: Resource,
  record: Fields,
  respell: Respell,
  keysOf: (idKey: string) => [from: string, to: string],
): Fields {
  return Object.entries(allRefsOf(resource)).reduce((whole, [path, target]) => {
    const parents = path.split('.');
    const [from, to] = keysOf(parents.pop() ?? '');
    const swap = (holder: unknown): unknown => {
      if (!isFields(holder) || isBlank(holder[from])) return holder;
      const values = [holder[from]].flat().map((value) => respell(target, value));
      if (values.includes(undefined)) return holder;
      return { ...omit(holder, [from]), [to]: Array.isArray(holder[from]) ? values : values[0] };
    };
    return parents.length > 0 ? mapAt(whole, parents.join('.'), swap) : (swap(whole) as Fields);
  }, record);
}
