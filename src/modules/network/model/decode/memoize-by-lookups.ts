import type { Fields } from '../../../../common/json.js';
import type { Lookup, NamedRecords } from './named-records.js';

type Decoder<V> = (record: Fields, named: NamedRecords) => V;
type Question = (named: NamedRecords) => unknown;

/**
 * Decodes a record again only if something that it looked up has changed. So a plan that edits one
 * network or group keeps the very same rules for all the others, and they need no comparing.
 */
export function memoizeByLookups<V>(decode: Decoder<V>): Decoder<V> {
  const decoded = new WeakMap<Fields, { value: V; named: NamedRecords; asked: Question[] }>();
  return (record, named) => {
    const last = decoded.get(record);
    if (last && answerAlike(last.named, named, last.asked)) return last.value;
    const asked: Question[] = [];
    const value = decode(record, {
      ...named,
      zones: new Watched(named, ({ zones }) => zones, asked),
      networks: new Watched(named, ({ networks }) => networks, asked),
      groups: new Watched(named, ({ groups }) => groups, asked),
    });
    decoded.set(record, { value, named, asked });
    return value;
  };
}

function answerAlike(one: NamedRecords, other: NamedRecords, asked: readonly Question[]): boolean {
  return (
    one === other ||
    (one.hotspot === other.hotspot &&
      one.wanAddresses === other.wanAddresses &&
      asked.every((question) => question(one) === question(other)))
  );
}

/** One list of `named`, which notes in `asked` what is looked up in it. */
class Watched<T> implements Lookup<T> {
  constructor(
    private readonly named: NamedRecords,
    private readonly listIn: (named: NamedRecords) => Lookup<T>,
    private readonly asked: Question[],
  ) {}

  get(id: string): T | undefined {
    const { listIn } = this;
    this.asked.push((named) => listIn(named).get(id));
    return listIn(this.named).get(id);
  }

  values(): Iterable<T> {
    this.asked.push(this.listIn);
    return this.listIn(this.named).values();
  }
}
