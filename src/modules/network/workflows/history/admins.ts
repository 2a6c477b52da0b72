import { groupBy, uniq } from 'es-toolkit/array';
import { type Fields, textOf, ToolError } from '../../../../index.js';
import { fallbackOn } from '../../../../internal.js';
import { idsOf, type Site } from '../../core/index.js';
import { readLog, slotOf, timeOf } from '../../monitoring/logs/system-log.js';
import type { Window } from '../../monitoring/window.js';
import type { FileSection } from '../config/file-sections.js';
import { actionOf, changedFields, type NotedChange, type RecordChange } from './record-change.js';

const MAX_LOG_ROWS = 1000;

/** What admins did to records. Empty where the console has no such log, or fails to give it. */
export async function readAdminLog(site: Site, window: Window): Promise<AdminLog> {
  const reading = readLog(site, 'system-log/all', window, { maxRows: MAX_LOG_ROWS });
  const { rows } = await reading.catch(fallbackOn(ToolError, { rows: [] }));
  return new AdminLog(rows);
}

export class AdminLog {
  private readonly byRecord: Partial<Record<string, Fields[]>>;

  /** Latest first. */
  constructor(rows: readonly Fields[]) {
    const ofAdmins = rows.filter((row) => slotOf(row, 'ADMIN').name && slotOf(row, 'OBJECT').id);
    this.byRecord = groupBy(ofAdmins, (row) => `:${textOf(slotOf(row, 'OBJECT').id)}`);
  }

  /**
   * Only an entry that has the record's id counts: a name or a time close by would be a guess.
   * The log has this server's writes too, under the account that it uses. So where the server also
   * changed the record (`own`), the entry must name a field that only this change touched.
   */
  authorsOf(
    file: FileSection,
    change: RecordChange,
    own: readonly RecordChange[],
  ): Pick<NotedChange, 'admins' | 'loggedAt'> {
    const fieldsOf = ({ before = {}, after = {} }: RecordChange): string[] =>
      changedFields(file, before, after);
    const isDelete = actionOf(change) === 'delete';
    const fits = (row: Fields): boolean => {
      if (/REMOVED/.test(textOf(row.event ?? row.key)) !== isDelete) return false;
      if (own.length === 0) return true;
      if (isDelete) return !own.some((each) => actionOf(each) === 'delete');
      const field = textOf(slotOf(row, 'SETTING_NAME').name);
      return fieldsOf(change).includes(field) && !own.flatMap(fieldsOf).includes(field);
    };
    const ids = uniq(idsOf(file.section.resource, { ...change.before, ...change.after }));
    const rows = ids.flatMap((id) => this.byRecord[`:${id}`] ?? []).filter(fits);
    const time = rows[0] && timeOf(rows[0]);
    if (!time) return {};
    const admins = uniq(rows.map((row) => textOf(slotOf(row, 'ADMIN').name)));
    return { admins, loggedAt: new Date(time).toISOString() };
  }
}
