import { omit, pick } from 'es-toolkit/object';
import { inTurns } from '../../../../common/in-turns.js';
import { mapPausing } from '../../../../common/pausable.js';
import {
  type Change,
  type Fields,
  fieldsIn,
  isFields,
  type Step,
  textOf,
  type ToolCall,
  ToolError,
} from '../../../../index.js';
import { InUseError, isSameValue, redact, secretsIn } from '../../../../internal.js';
import { type Descriptions, patched, type Site, someOf } from '../../core/index.js';
import type { VlanSettings } from '../../networks/vlans/vlan-settings.js';
import type { Links } from '../desired/links.js';
import { planRecords } from '../desired/plan-records.js';
import type { Schedule } from '../desired/schedule.js';
import type { Task } from '../desired/tasks.js';
import { DesiredSite, type Statement } from './desired-site.js';
import { mapReferences } from './entries.js';
import { type FileSection, fileSectionsOf, keyAt, settingKeyOf } from './file-sections.js';
import { type ConfigFile, invalidAt, readConfig } from './read-file.js';
import { readSiteConfig, type SiteConfig } from './site-config.js';
import { fileEntry, fileValue } from './write-file.js';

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
  const view = new ChangeView(stated, config, wanted, planned.links);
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

function refuseBlocked({ refused }: Schedule, view: ChangeView, call: ToolCall): void {
  // What only waits for a record that cannot be made is a consequence, so it comes last.
  const isKnockOn = ({ error }: Schedule['refused'][number]): number =>
    Number(error.kind === 'not_found' || error instanceof InUseError);
  const problems = refused
    .toSorted((one, other) => isKnockOn(one) - isKnockOn(other))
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

/** Says what a task does in the file's words: its keys, its names and its lines. */
class ChangeView {
  private readonly files: ReadonlyMap<string, FileSection>;
  private readonly statements = new Map<string, Statement>();
  /** The name of each record that the plan makes, by its placeholder. */
  private readonly newNames = new Map<string, string | undefined>();

  constructor(
    private readonly stated: ConfigFile,
    private readonly config: SiteConfig,
    wanted: DesiredSite,
    links: Links,
  ) {
    this.files = new Map([...stated.keys()].map((file) => [file.name, file]));
    for (const statement of wanted.statements) {
      const { file, id, held } = statement;
      this.statements.set(`${file.name} ${links.idFor(id)}`, statement);
      if (!held) this.newNames.set(links.idFor(id), wanted.names.nameOf(file.name, id));
    }
  }

  fileOf({ section }: Task): FileSection {
    return this.files.get(section.name) as FileSection;
  }

  lineOf(task: Task): number {
    const statement = this.statementOf(task);
    return statement?.item.lineOf() ?? this.stated.get(this.fileOf(task))?.line ?? 1;
  }

  labelOf(task: Task): string {
    const { noun } = task.section.resource;
    return settingKeyOf(task.section) ? `the ${noun}` : `${noun} '${this.nameOf(task)}'`;
  }

  describe({ task, fields = {}, formerOrder }: Schedule['done'][number]): Fields {
    const file = this.fileOf(task);
    const { item, held } = this.statementOf(task) ?? {};
    const about = {
      action: task.action,
      section: file.name,
      name: this.nameOf(task),
      line: item?.lineOf(),
    };
    if (task.action === 'delete') return about;
    if (formerOrder)
      return { ...about, fields: [{ field: 'order', before: formerOrder, after: fields.order }] };
    const { secrets } = file.section.resource;
    if (item && !held)
      return { ...about, fields: changedLeaves({}, redact(fileEntry(file, item), { secrets })) };
    const record = held?.record ?? {};
    const touched = Object.keys(fields).filter((field) => file.fields.has(field));
    const [before, after] = [record, patched(record, fields)].map((whole) => {
      const named = mapReferences(
        file,
        pick(whole, touched),
        (target, id) => this.newNames.get(id) ?? this.config.names.nameOf(target, id) ?? id,
        whole,
      );
      return fileValue(file, redact(named, { secrets })) as Fields;
    });
    const written = touched.filter((field) => secretsIn(pick(fields, [field]), secrets).length > 0);
    const secret = written.map((field) => ({ field: keyAt(file, field), secret: true }));
    const leaves = changedLeaves(before ?? {}, after ?? {}).filter(
      ({ field }) => !secret.some((each) => each.field === field),
    );
    return { ...about, fields: [...leaves, ...secret] };
  }

  private statementOf({ section, plannedId }: Task): Statement | undefined {
    return this.statements.get(`${section.name} ${plannedId}`);
  }

  private nameOf(task: Task): string {
    const file = this.fileOf(task);
    const { item } = this.statementOf(task) ?? {};
    if (item?.entry.port_idx)
      return `${textOf(item.entry.parent_id)} port ${textOf(item.entry.port_idx)}`;
    return settingKeyOf(file) ?? item?.label ?? task.name;
  }
}

export function changedLeaves(before: Fields, after: Fields, parent = ''): Fields[] {
  return Object.keys({ ...after, ...before }).flatMap((key) => {
    const [was, willBe, field] = [before[key], after[key], parent + key];
    if (isFields(was ?? willBe) && isFields(willBe ?? was)) {
      return changedLeaves(fieldsIn(was), fieldsIn(willBe), `${field}.`);
    }
    const isSame = isSameValue(was, willBe) && !(was === undefined && willBe === false);
    return isSame ? [] : [{ field, before: was, after: willBe }];
  });
}
