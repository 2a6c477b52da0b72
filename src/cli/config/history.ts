import { omit } from 'es-toolkit/object';
import { type Fields, fieldsIn, recordsIn, textOf } from '../../common/json.js';
import { printJson, printLine } from '../print.js';
import { changeLines, printStyled } from './print-plan.js';
import { type ServerChoice, withTools } from './tool-caller.js';

export interface HistoryOptions extends ServerChoice {
  readonly controller?: string;
  readonly section?: string;
  readonly search?: string;
  readonly elsewhere?: boolean;
  readonly from?: string;
  readonly to?: string;
}

export async function showHistory(options: HistoryOptions): Promise<void> {
  const { controller, section, search, from, to, elsewhere } = options;
  const args = { controller, section, search, from, to, made: elsewhere ? 'elsewhere' : undefined };
  const pages = await withTools(options, async (call) => {
    const read: Fields[] = [];
    do {
      const cursor = read.at(-1)?.next_cursor;
      read.push(fieldsIn(await call('list_config_history', { ...args, cursor })));
    } while (read.at(-1)?.next_cursor);
    return read;
  });
  const about = omit(pages[0] ?? {}, ['next_cursor']);
  const history = pages.flatMap((page) => recordsIn(page.history));
  if (options.json) return printJson({ ...about, history });
  for (const change of history) {
    const lines = changeLines({ ...change, fields: change.changes }, '(a secret changed)');
    printStyled([[headline(change), 'bold'], ...lines]);
  }
  const count = history.length === 1 ? '1 change' : `${history.length || 'No'} changes`;
  const since = about.known_since ? ` The history begins at ${textOf(about.known_since)}.` : '';
  printLine(`${count}.${since} ${textOf(about.note)}`.trim());
}

function headline(change: Fields): string {
  const { time, earliest_at, controller, made, admin, client_id, change_id, undone_by } = change;
  const who = textOf(admin ?? client_id);
  return [
    earliest_at ? `${textOf(earliest_at)} to ${textOf(time)}` : time,
    controller,
    `made ${textOf(made)}${who && ` by ${who}`}`,
    change_id,
    undone_by && `undone by ${textOf(undone_by)}`,
  ]
    .filter(Boolean)
    .map(textOf)
    .join('  ');
}
