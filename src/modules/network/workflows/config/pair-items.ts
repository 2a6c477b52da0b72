import { countBy } from 'es-toolkit/array';
import { textOf, valueAt } from '../../../../index.js';
import { fold, reconcile } from '../../../../internal.js';
import { isBlank } from '../../core/index.js';
import { type FileSection, keyAt } from './file-sections.js';
import { type FileItem, invalidAt } from './read-file.js';
import {
  contentOf,
  identityOf,
  type Item,
  type SiteItem,
  titleOf,
  withoutSecrets,
} from './site-config.js';

/** The site's record that each entry of a section stands for. A new one has none. */
export function pairItems(
  file: FileSection,
  stated: readonly FileItem[],
  held: readonly SiteItem[],
  prune: boolean,
): Map<FileItem, SiteItem> {
  const identity = (item: Item): string => identityOf(file, item.entry);
  const title = (item: Item): string => `:${fold(titleOf(file, item.entry))}`;
  refuseRepeats(file, stated);
  // An entry that gives only a policy's name means the one policy of that name.
  const isPartial = ({ entry }: Item): boolean =>
    file.identity(entry).some((path) => isBlank(valueAt(entry, path)));
  const uses = countBy([...held], identity);
  const content = (item: Item): string[] =>
    (uses[identity(item)] ?? 0) > 1 ? [contentOf(withoutSecrets(item.entry))] : [];
  const sure: ((item: Item) => string[])[] = [
    ({ built_in }) => (built_in ? [fold(built_in)] : []),
    content,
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

  const pairs = new Map<FileItem, SiteItem>();
  const spare = new Set<string>();
  for (const operation of operations) {
    if (operation.action === 'update') pairs.set(operation.desired, operation.current);
    if (operation.action === 'delete')
      spare.add(identity(operation.current)).add(title(operation.current));
  }
  for (const [item, match] of pairs) {
    const isSure = sure.some((keysOf) => keysOf(item).some((key) => keysOf(match).includes(key)));
    if (
      isSure ||
      (prune && !isPartial(item)) ||
      !spare.has(isPartial(item) ? title(item) : identity(item))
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

function refuseRepeats(file: FileSection, items: readonly FileItem[]): void {
  const seen = new Map<string, FileItem>();
  for (const item of items) {
    const [name] = file.identity(item.entry);
    if (name && isBlank(item.entry[name]) && !item.label && !item.built_in) {
      throw invalidAt(
        item.lineOf(),
        `This ${file.section.resource.noun} needs its ${keyAt(file, name)}.`,
      );
    }
    const key = identityOf(file, item.entry) + fold(item.label ?? '');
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
