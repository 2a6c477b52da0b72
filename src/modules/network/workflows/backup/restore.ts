import type { Change, Fields, ToolCall } from '../../../../index.js';
import { InUseError, quotedName, redact } from '../../../../internal.js';
import {
  mayListAll,
  type Action,
  type Descriptions,
  idsOf,
  type Site,
  someOf,
  versionOf,
} from '../../core/index.js';
import { networks } from '../../networks/vlans/networks.js';
import { planRecords } from '../desired/plan-records.js';
import type { Schedule } from '../desired/schedule.js';
import { readSections, sectionsOf } from '../desired/sections.js';
import type { Task } from '../desired/tasks.js';
import { WITHHELD } from '../left-out.js';
import { type Backup, readBackup } from './read-backup.js';
import { NOT_INCLUDED } from './take-backup.js';

/** Plans what brings the site back to a backup, and says what will stay different. */
export async function planRestore(
  site: Site,
  text: string,
  descriptions: Descriptions,
  call: ToolCall,
): Promise<Change> {
  const sections = sectionsOf(descriptions.sections);
  const names = sections.map(({ name }) => name);
  const given = readBackup(text, names);
  // A plan shows how the site's records differ, so it would list those that the caller may not.
  const withheld = sections
    .filter(({ name, resource }) => given.sections.has(name) && !mayListAll(call, resource))
    .map(({ name }) => name);
  const backup = {
    ...given,
    sections: new Map([...given.sections].filter(([name]) => !withheld.includes(name))),
  };
  const [version, current] = await Promise.all([versionOf(site), readSections(site, sections)]);
  const unsets = version !== '' && version === backup.version;
  const desired = { records: backup.sections, prune: true, unsets };
  const scheduled = await planRecords(site, current, desired, descriptions.resources);

  const writes = scheduled.done.filter(({ steps }) => steps.length > 0);
  const omitted = scheduled.refused.map(({ task, error }) => ({
    ...entryOf(task),
    action: error.kind === 'unsupported' ? 'skip' : 'blocked',
    reason: (error instanceof InUseError ? error.forCaller(call.mayRead) : error).message,
  }));
  const plan = [
    ...writes.map(({ task, fields }) => ({
      ...entryOf(task),
      payload: redact(fields, { secrets: task.section.resource.secrets }),
    })),
    ...omitted,
  ];
  const count = (action: Action): number =>
    writes.filter(({ task }) => task.action === action).length;
  const [creates, updates, deletes] = [count('create'), count('update'), count('delete')];
  const blocked = omitted.filter(({ action }) => action === 'blocked').length;
  const summary = `Restore a backup: ${creates} to create, ${updates} to update, ${deletes} to delete, ${blocked} blocked, ${omitted.length - blocked} skipped`;
  const warnings = await warningsOf(site, backup, scheduled);
  const absent = names.filter((name) => !backup.sections.has(name));
  const not_restored = {
    ...NOT_INCLUDED,
    ...Object.fromEntries(
      absent.map((name) => [name, withheld.includes(name) ? WITHHELD : 'Not in the backup.']),
    ),
  };
  return {
    summary,
    steps: scheduled.steps,
    warnings,
    dryRun: { warnings, not_restored, would_apply: plan },
    resource: { creates, updates, deletes, blocked, warnings, not_restored, plan },
    result: (...outcomes) => {
      const ids = new Map(outcomes.map(({ step }, index) => [scheduled.steps[index], step.id]));
      return {
        controller: site.unifi.controller.name,
        warnings,
        applied: writes.map(({ task, steps }) => ({
          ...entryOf(task),
          id: ids.get(steps.find(({ action }) => action === 'create') ?? steps.at(-1)),
        })),
        not_applied: omitted,
        summary: `Restored: ${creates} created, ${updates} updated, ${deletes} deleted, ${omitted.length} left out.`,
      };
    },
  };
}

function entryOf({ action, section, name, id }: Task): Fields {
  return { action, type: section.name, name, id };
}

/** Most controllers are called `default`, but a site keeps its first network's id for life. */
async function sharesNoNetwork(site: Site, backup: Backup): Promise<boolean> {
  const saved = new Set(
    backup.sections.get('networks')?.flatMap((network) => idsOf(networks, network)),
  );
  const held = (await site.list(networks)).flatMap((network) => idsOf(networks, network));
  return saved.size > 0 && !held.some((id) => saved.has(id));
}

async function warningsOf(site: Site, backup: Backup, scheduled: Schedule): Promise<string[]> {
  const { done, refused } = scheduled;
  const label = ({ section, name }: Task): string => `${section.resource.noun} ${quotedName(name)}`;
  const about = (what: string, items: string[]): string[] =>
    items.length > 0 ? [`${what}: ${someOf(items)}.`] : [];
  const isForeign = backup.controller !== '' && backup.controller !== site.unifi.controller.name;
  return [
    ...backup.warnings,
    ...about('The backup is of another controller', isForeign ? [backup.controller] : []),
    ...about(
      'The backup is of another site, or older than a reset. It deletes these, which it never knew',
      (await sharesNoNetwork(site, backup))
        ? done.filter(({ task }) => task.action === 'delete').map(({ task }) => label(task))
        : [],
    ),
    ...about(
      'These cannot be restored; the plan says why',
      refused.map(({ task }) => label(task)),
    ),
    ...about(
      'A backup holds no secrets, so set those of these, then switch them on',
      done.filter(({ lacksSecret }) => lacksSecret).map(({ task }) => label(task)),
    ),
    ...about(
      'These fields are not restored',
      done.flatMap(({ task, left = [] }) =>
        left.length > 0 ? [`${label(task)} (${left.join(', ')})`] : [],
      ),
    ),
  ];
}
