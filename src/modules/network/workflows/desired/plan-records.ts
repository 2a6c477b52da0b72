import { type Fields, textOf } from '../../../../index.js';
import { reconcile } from '../../../../internal.js';
import { idsOf, type Site, versionOf } from '../../core/index.js';
import { inOrder } from '../../firewall/policies/evaluation-order.js';
import { networks } from '../../networks/vlans/networks.js';
import type { Links } from './links.js';
import { mdnsTasks } from './mdns-task.js';
import { placesOf, type Wanted } from './order.js';
import type { Backup } from './read-backup.js';
import { comesWithConsole, type Section } from './sections.js';
import { recordsOf } from './take-backup.js';
import { deleteTask, restoreTask, type Task } from './tasks.js';

interface Comparison {
  readonly section: Section;
  readonly wanted: readonly Wanted[];
  readonly extras: readonly Fields[];
}

/** Deletes first, as they free names, VLANs and ports; then the rest, each after what it refers to. */
export async function restoreTasks(
  site: Site,
  backup: Backup,
  sections: readonly Section[],
  links: Links,
): Promise<Task[]> {
  const [version, lists] = await Promise.all([
    versionOf(site),
    Promise.all(sections.map((section) => recordsOf(site, section))),
  ]);
  for (const [index, section] of sections.entries()) {
    for (const record of lists[index] ?? []) links.addCurrent(section, record);
  }
  const comparisons = sections.flatMap((section, index) => {
    const saved = backup.sections.get(section.name)?.filter(section.holds);
    return saved ? [compare(section, saved, lists[index], links)] : [];
  });

  const unsets = version !== '' && version === backup.version;
  const deletes = comparisons
    .toReversed()
    .flatMap(({ section, extras }) => extras.map((record) => deleteTask(site, section, record)));
  const others = comparisons.flatMap(({ section, wanted }) => {
    const followed = wanted.map((record) => ({
      ...record,
      saved: links.follow(section, record.saved),
    }));
    const places = placesOf(section, followed);
    return followed.map((record) =>
      restoreTask(site, section, record, { place: places.get(record), unsets, links }),
    );
  });
  const mdns = comparisons.flatMap(({ section, wanted }) =>
    section.resource === networks ? mdnsTasks(section, wanted) : [],
  );
  return [...deletes, ...others, ...mdns];
}

/** `current` is undefined where the site has no such records, and then nothing can refer to one. */
function compare(
  section: Section,
  records: readonly Fields[],
  current: readonly Fields[] | undefined,
  links: Links,
): Comparison {
  if (!current) return { section, extras: [], wanted: records.map((saved) => ({ saved, id: '' })) };
  const saved = section.order ? inOrder(records) : records;
  const operations = reconcile(saved, current, {
    keys: [
      // Ids go first, so a record that was renamed keeps its secrets and whatever refers to it.
      (record) => idsOf(section.resource, record),
      (record) => [textOf(record.attr_hidden_id ?? record.zone_key)].filter(Boolean),
      // A key may hold references, which must lead to this site's records first.
      (record) => [section.keyOf(links.follow(section, record))],
    ],
    prune: true,
    isBuiltIn: (record) => comesWithConsole(section, record),
  });
  const [wanted, extras]: [Wanted[], Fields[]] = [[], []];
  for (const operation of operations) {
    if (operation.action === 'delete') extras.push(operation.current);
    else {
      const existing = operation.action === 'update' ? operation.current : undefined;
      const id = links.addSaved(section, operation.desired, existing);
      wanted.push({ saved: operation.desired, existing, id });
    }
  }
  return { section, wanted, extras };
}
