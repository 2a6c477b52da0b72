import { omit } from 'es-toolkit/object';
import type { AccessChange } from '../../changes/change.js';
import { accessLists } from '../../changes/show/access-lists.js';
import { type Fields, fieldsIn, isFields, recordsIn, textOf } from '../../common/json.js';
import type { OutputOptions } from '../options.js';
import { print, printLine } from '../print.js';

/** Prints a change's fields, and below them what it opens and closes. */
export function printChange(change: unknown, options: OutputOptions): void {
  if (options.json || !isFields(change)) return print(change, options);
  const impact = omit(fieldsIn(change.impact), ['access']);
  const shown = Object.keys(impact).length > 0 ? impact : undefined;
  print(
    { ...change, impact: shown, plans: undefined, ...(!!change.plans && { steps: undefined }) },
    options,
  );
  for (const plan of recordsIn(change.plans)) {
    printLine();
    print(plan, options);
  }
  printAccess(change, '');
}

/** Prints a table of changes, and below it when each ends and what it opens and closes. */
export function printChanges(changes: unknown, options: OutputOptions, columns: string[]): void {
  print(changes, options, columns);
  if (options.json) return;
  for (const change of recordsIn(isFields(changes) ? changes.result : changes)) {
    const label = ` (${textOf(change.change_id)})`;
    printEnding(change, label);
    printAccess(change, label);
  }
}

function printEnding({ ending, ending_error, undo_at, undo_after }: Fields, label: string): void {
  if (ending === 'ended' || !(undo_at ?? undo_after)) return;
  const when = undo_after ? `${textOf(undo_after)} after it is approved` : textOf(undo_at);
  printLine(
    ending_error
      ? `Overdue since ${when}${label}: ${textOf(ending_error)}`
      : `Ends${label}: ${when}`,
  );
}

function printAccess({ impact }: Fields, label: string): void {
  const access = fieldsIn(impact).access as AccessChange | undefined;
  for (const { title, sentences } of access ? accessLists(access) : []) {
    printLine();
    printLine(`${title}${label}:`);
    for (const sentence of sentences) printLine(`  ${sentence}`);
  }
}
