import { countBy, groupBy } from 'es-toolkit/array';
import { textOf, valueAt } from '../../../../index.js';
import { fold, mapPausing, memoizeWeakly, type Pausable, reconcile } from '../../../../internal.js';
import { isBlank } from '../../core/index.js';
import { contentOf, identityOf, titleOf } from './entry-keys.js';
import { type FileSection, keyAt } from './file-sections.js';
import { type FileItem, invalidAt } from './read-file.js';
import { type Item, type SiteItem, withoutSecrets } from './site-config.js';

/** The site's record that each entry of a section stands for. A new one has none. */
export function* pairItems(
  file: FileSection,
  stated: readonly FileItem[],
  held: readonly SiteItem[],
  prune: boolean,
): Pausable<Map<FileItem, SiteItem>> {
  const identity = memoizeWeakly((item: Item): string => identityOf(file, item.entry));
  const title = (item: Item): string => `:${fold(titleOf(file, item.entry))}`;
  yield* mapPausing([...stated, ...held], identity);
  refuseRepeats(file, stated, identity);
  // An entry that gives only a policy's name means the one policy of that name.
  const isPartial = ({ entry }: Item): boolean =>
    file.identity(entry).some((path) => isBlank(valueAt(entry, path)));
  const uses = countBy([...held], identity);
  const content = memoizeWeakly((item: Item): string[] =>
    (uses[identity(item)] ?? 0) > 1 ? [contentOf(withoutSecrets(item.entry))] : [],
  );
  yield* mapPausing([...stated, ...held], content);
  const sure: ((item: Item) => string[])[] = [
    ({ built_in }) => (built_in ? [fold(built_in)] : []),
    content,
    closest(file, stated, held, identity),
    (item) => (item.label ? [identity(item) + fold(item.label)] : []),
  ];
  const keys = [
    ...sure,
    (item: Item) => [identity(item)],
    (item: Item) => ('record' in item || isPartial(item) ? [title(item)] : []),
    ...((prune && file.successorBy) || []).map(
      (field) =>
        ({ entry }: Item) =>
          [textOf(entry[field])].filter(Boolean),
    ),
  ];
  const operations = reconcile(stated, held, { keys, prune: true });
  yield;

  const pairs = new Map<FileItem, SiteItem>();
  const spare = new Set<string>();
  for (const operation of operations) {
    if (operation.action === 'update') pairs.set(operation.desired, operation.current);
    if (operation.action === 'delete')
      spare.add(identity(operation.current)).add(title(operation.current));
  }
  for (const [item, match] of pairs) {
    yield;
    if (
      (prune && !isPartial(item)) ||
      !spare.has(isPartial(item) ? title(item) : identity(item)) ||
      sure.some((keysOf) => keysOf(item).some((key) => keysOf(match).includes(key)))
    )
      continue;
    const labels = held.flatMap((each) => (identity(each) === identity(match) && each.label) || []);
    const rest = file
      .identity(item.entry)
      .slice(1)
      .map((path) => path.replace(/[^.]+$/, keyAt(file, path)));
    const advice =
      labels.length > 0 ? `label: '${labels.slice(0, 5).join("' or '")}'` : rest.join(' and ');
    throw invalidAt(
      item.lineOf(),
      `The site has more than one such ${file.section.resource.noun}. Say which, with ${advice}.`,
    );
  }
  return pairs;
}

/**
 * Labels are numbered anew as namesakes are edited or deleted, so an older file's may mislead. Where
 * a file states them all, an entry has a record's key if each is more like the other than any other is.
 */
function closest(
  file: FileSection,
  stated: readonly Item[],
  held: readonly SiteItem[],
  identityIn: (item: Item) => string,
): (item: Item) => string[] {
  const { required = [] } = file.section.resource;
  const byIdentity = <T extends Item>(items: readonly T[]): Record<string, T[]> =>
    groupBy(items, identityIn);
  const fieldsOf = memoizeWeakly(
    ({ entry }: Item) =>
      new Set(Object.entries(entry).map(([key, value]) => key + contentOf(value))),
  );
  const bestOf = <T extends Item>(item: Item, others: readonly T[]): T | undefined => {
    const own = [...fieldsOf(item)];
    const scores = others.map((other) => own.filter((field) => fieldsOf(other).has(field)).length);
    const top = Math.max(...scores);
    return scores.indexOf(top) === scores.lastIndexOf(top)
      ? others[scores.indexOf(top)]
      : undefined;
  };
  const labelled = stated.filter(
    ({ label, entry }) => label && required.every((key) => key in entry),
  );
  const [entries, records] = [byIdentity(labelled), byIdentity(held)];
  return (item) => {
    if ('id' in item) return [textOf(item.id)];
    const identity = identityIn(item);
    const [own = [], theirs = []] = [entries[identity], records[identity]];
    const record = own.length >= theirs.length && own.includes(item) && bestOf(item, theirs);
    return record && bestOf(record, own) === item ? [record.id] : [];
  };
}

function refuseRepeats(
  file: FileSection,
  items: readonly FileItem[],
  identity: (item: Item) => string,
): void {
  const seen = new Map<string, FileItem>();
  for (const item of items) {
    const [name] = file.identity(item.entry);
    if (name && isBlank(item.entry[name]) && !item.label && !item.built_in) {
      throw invalidAt(
        item.lineOf(),
        `This ${file.section.resource.noun} needs its ${keyAt(file, name)}.`,
      );
    }
    const key = identity(item) + fold(item.label ?? '');
    const first = seen.get(key);
    if (first) {
      throw invalidAt(
        item.lineOf(),
        `This ${file.section.resource.noun} is already on line ${first.lineOf()}. To have two, give each its own label.`,
      );
    }
    seen.set(key, item);
  }
}
