import { pick } from 'es-toolkit/object';
import { type Fields, fieldsIn, isFields, textOf } from '../../../../index.js';
import { isSameValue, redact } from '../../../../internal.js';
import { patched } from '../../core/index.js';
import type { Links } from '../desired/links.js';
import type { Schedule } from '../desired/schedule.js';
import type { Task } from '../desired/tasks.js';
import type { DesiredSite, Statement } from './desired-site.js';
import { mapReferences } from './entries.js';
import { type FileSection, keyAt, settingKeyOf } from './file-sections.js';
import { hasSecret } from './patches.js';
import type { ConfigFile } from './read-file.js';
import type { SiteConfig } from './site-config.js';
import { fileEntry, fileValue } from './write-file.js';

/** Says what a task does in the file's words: its keys, its names and its lines. */
export class TaskView {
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
    const written = touched.filter((field) => hasSecret(file, fields, field));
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
