import { omit } from 'es-toolkit/object';
import { type Change, type Step, type ToolCall, ToolError } from '../../../../index.js';
import {
  inTurns,
  InUseError,
  isSameValue,
  mapPausing,
  redact,
  secretsIn,
} from '../../../../internal.js';
import { type Descriptions, type Site, someOf } from '../../core/index.js';
import type { VlanSettings } from '../../networks/vlans/vlan-settings.js';
import { planRecords } from '../desired/plan-records.js';
import type { Schedule } from '../desired/schedule.js';
import { DesiredSite } from './desired-site.js';
import { type FileSection, fileSectionsOf, keyAt } from './file-sections.js';
import { invalidAt, readConfig } from './read-file.js';
import { readSiteConfig } from './site-config.js';
import { TaskView } from './task-view.js';

const MAX_PROBLEMS = 10;

interface Request {
  readonly text: string;
  readonly prune: boolean;
  readonly call: ToolCall;
}

/** Plans what makes the site as a file states it. If any part cannot be done, nothing is. */
export async function planConfig(
  site: Site,
  { text, prune, call }: Request,
  descriptions: Descriptions,
  vlans: VlanSettings,
): Promise<Change> {
  const all = fileSectionsOf(descriptions);
  const stated = await inTurns(readConfig(text, all));
  const config = await readSiteConfig(site, all, call, [...stated.keys()]);
  const wanted = new DesiredSite(stated, config, prune, vlans);
  const desired = await inTurns(wanted.desired());
  const planned = await planRecords(site, config.records, desired, descriptions.resources);
  const view = new TaskView(stated, config, wanted, planned.links);
  refuseBlocked(planned, view, call);

  const writes = planned.done.filter(({ steps }) => steps.length > 0);
  const changes = await inTurns(mapPausing(writes, (write) => view.describe(write)));
  const stuck = planned.done.flatMap(({ task, left = [] }) =>
    left.length > 0
      ? [
          `${view.labelOf(task)} (${left.map((field) => keyAt(view.fileOf(task), field)).join(', ')})`,
        ]
      : [],
  );
  const secretsOnly = writes.filter(({ steps }) => steps.every(writesOnlySecrets));
  const warnings = [
    ...(stuck.length > 0
      ? [
          `These fields differ and stay as they are, since the console cannot empty them or would send a stored secret elsewhere: ${someOf(stuck)}.`,
        ]
      : []),
    ...(secretsOnly.length > 0
      ? [
          `A secret is never compared, so these are written whether or not they differ: ${someOf(secretsOnly.map(({ task }) => view.labelOf(task)))}.`,
        ]
      : []),
  ];
  const count = (action: string): number =>
    changes.filter((change) => change.action === action).length;
  const [creates, updates, deletes] = [count('create'), count('update'), count('delete')];
  const in_sync = writes.length === secretsOnly.length && stuck.length === 0;
  return {
    summary: `Apply a configuration file: ${creates} to create, ${updates} to update, ${deletes} to delete`,
    steps: planned.steps,
    warnings,
    dryRun: { in_sync, changes },
    resource: { creates, updates, deletes, changes },
    result: () => ({
      controller: site.unifi.controller.name,
      summary: `Applied: ${creates} created, ${updates} updated, ${deletes} deleted.`,
      changes: changes.map((change) => omit(change, ['fields'])),
      warnings,
    }),
  };
}

function refuseBlocked({ refused }: Schedule, view: TaskView, call: ToolCall): void {
  // A missing or still used record usually follows from another problem, so list those last.
  const followsFromOther = ({ error }: Schedule['refused'][number]): number =>
    Number(error.kind === 'not_found' || error instanceof InUseError);
  const problems = refused
    .toSorted((one, other) => followsFromOther(one) - followsFromOther(other))
    .slice(0, MAX_PROBLEMS)
    .map(({ task, error }) => {
      const { message } = error instanceof InUseError ? error.forCaller(call.mayRead) : error;
      const verb = task.action === 'delete' ? 'prune' : task.action;
      return invalidAt(
        view.lineOf(task),
        `Cannot ${verb} ${view.labelOf(task)}. ${inFileWords(view.fileOf(task), message)}`,
        error.kind,
      );
    });
  const [first] = problems;
  if (!first) return;
  const more = refused.length > 1 ? ` ${refused.length - 1} more cannot be done either.` : '';
  throw new ToolError(first.kind, first.message + more, {
    ...first.details,
    problems: problems.map(({ message }) => message),
  });
}

/** The checks of a resource speak of `networkconf_id`, where a file has `network`. */
function inFileWords(file: FileSection, message: string): string {
  return message.replace(/\b[a-z]+_\w+/g, (word) =>
    file.fields.has(word) ? keyAt(file, word) : word,
  );
}

/** Whether a step changes nothing that a caller may see. */
function writesOnlySecrets({ action, before, after, secrets }: Step): boolean {
  const [was, willBe] = [before, after].map((fields) => redact(fields, { secrets }));
  return action === 'update' && isSameValue(was, willBe) && secretsIn(after, secrets).length > 0;
}
