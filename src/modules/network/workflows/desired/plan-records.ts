import { partition } from 'es-toolkit/array';
import { omit } from 'es-toolkit/object';
import { type Fields, textOf } from '../../../../index.js';
import { flatMapInTurns, reconcile, takeTurns } from '../../../../internal.js';
import { idsOf, type Resource, type Site, valuesAt } from '../../core/index.js';
import { inOrder } from '../../firewall/policies/evaluation-order.js';
import { networks } from '../../networks/vlans/networks.js';
import { Links } from './links.js';
import { mdnsTasks } from './mdns-task.js';
import { orderTasks, placesOf } from './order.js';
import { type Schedule, schedule } from './schedule.js';
import { comesWithConsole, type Section, type SiteRecords } from './sections.js';
import { deleteTask, type TaskOptions, type Wanted, writeTask } from './tasks.js';

/** How a site should be: a backup, a configuration file or an earlier state. */
export interface Desired extends Pick<TaskOptions, 'unsets' | 'patching'> {
  /** By section. A section that is missing is left alone. */
  readonly records: ReadonlyMap<string, readonly Fields[]>;
  /** Delete the records of those sections that no desired one stands for. */
  readonly prune: boolean;
}

interface Comparison {
  readonly section: Section;
  readonly wanted: readonly Wanted[];
  readonly extras: readonly Fields[];
}

/**
 * The steps that turn a site's records into the desired ones, in an order that the console takes.
 * Deletes are tried first, as they free names, VLANs and ports. `resources` are all of Network's.
 */
export async function planRecords(
  site: Site,
  current: SiteRecords,
  desired: Desired,
  resources: readonly Resource[],
): Promise<Schedule & { links: Links }> {
  const links = new Links();
  for (const [section, records = []] of current) {
    for (const record of records) links.addCurrent(section, record);
  }
  const comparisons = await flatMapInTurns([...current], ([section, held]) => {
    const all = desired.records.get(section.name);
    const records = desired.patching ? all : all?.filter(section.holds);
    return records ? [compare(section, records, held, links, desired)] : [];
  });

  const deletes = comparisons
    .toReversed()
    .flatMap(({ section, extras }) => extras.map((record) => deleteTask(site, section, record)));
  const writes = await flatMapInTurns(comparisons, async ({ section, wanted }) => {
    const followed = await flatMapInTurns(wanted, (record) => [
      { ...record, saved: links.follow(section, record.saved) },
    ]);
    const places = placesOf(section, followed);
    const isSettled = (record: Wanted): boolean =>
      !!desired.patching && !places.has(record) && isEmptyPatch(section, record);
    await takeTurns();
    const own = followed
      .filter((record) => !isSettled(record))
      .map((record) =>
        writeTask(site, section, record, { ...desired, place: places.get(record), links }),
      );
    return [...orderTasks(section, followed, current.get(section) ?? []), ...own];
  });
  const mdns = comparisons.flatMap(({ section, wanted }) =>
    section.resource === networks ? mdnsTasks(section, wanted) : [],
  );
  // A console may refuse to delete a network that a port still names as excluded.
  const excluded = new Set(
    comparisons
      .flatMap(({ wanted }) => wanted)
      .flatMap(({ existing = {} }) => valuesAt(existing, 'excluded_networkconf_ids')),
  );
  const [late, early] = partition(deletes, ({ id = '' }) => excluded.has(id));
  const tasks = [...early, ...writes, ...late, ...mdns];
  return { ...(await schedule(site, tasks, resources, links.toBeMade)), links };
}

function isEmptyPatch({ resource, order }: Section, { saved, existing }: Wanted): boolean {
  const fields = omit(saved, [...resource.at.ids, ...(order ? ['index'] : [])]);
  return !!existing && Object.keys(fields).length === 0;
}

/** `current` is undefined where the site has no such records, and then nothing can refer to one. */
function compare(
  section: Section,
  records: readonly Fields[],
  current: readonly Fields[] | undefined,
  links: Links,
  { prune, patching }: Desired,
): Comparison {
  if (!current) return { section, extras: [], wanted: records.map((saved) => ({ saved, id: '' })) };
  const byId = (record: Fields): string[] => idsOf(section.resource, record);
  const otherwise = [
    (record: Fields) => [textOf(record.attr_hidden_id ?? record.zone_key)].filter(Boolean),
    // A key may hold references, which must lead to this site's records first.
    (record: Fields) => [section.keyOf(links.follow(section, record))],
  ];
  const operations = reconcile(section.order ? inOrder(records) : records, current, {
    // Ids go first, so a record that was renamed keeps its secrets and whatever refers to it.
    keys: patching ? [byId] : [byId, ...otherwise],
    prune,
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
