import { compact, uniq } from 'es-toolkit/array';
import { omit } from 'es-toolkit/object';
import type { AccessChange } from '../../changes/change.js';
import { accessLists, warningsBeside } from '../../changes/show/access-lists.js';
import { withoutWords } from '../../changes/show/for-people.js';
import type { ChangeOutcome } from '../../changes/show/outcome.js';
import { type Fields, fieldsIn, isFields, itemsIn, recordsIn, textOf } from '../../common/json.js';
import type { OutputOptions } from '../options.js';
import { print, printLine } from '../print.js';

/** Prints a change's fields, and below them its outcome, its steps in words and what it opens and closes. */
export function printChange(change: unknown, options: OutputOptions): void {
  if (options.json || !isFields(change)) return print(change, options);
  const impact = omit(fieldsIn(change.impact), ['access']);
  const shown = Object.keys(impact).length > 0 ? impact : undefined;
  const { outcome, steps } = change;
  const access = fieldsIn(change.impact).access as AccessChange | undefined;
  const warnings = warningsBeside(access, itemsIn(change.warnings).map(textOf));
  const own = {
    ...omit(change, ['outcome', 'plans']),
    impact: shown,
    warnings: warnings.length > 0 ? warnings : undefined,
  };
  print({ ...own, steps: change.plans ? undefined : withoutWords({ steps }).steps }, options);
  for (const plan of recordsIn(change.plans)) {
    printLine();
    print(withoutWords(plan), options);
  }
  printOutcome(outcome as ChangeOutcome | undefined);
  printSteps(change, '');
  printAccess(change, '');
}

/** Prints a table of changes, and below it each one's steps, end and warnings, and what it opens and closes. */
export function printChanges(changes: unknown, options: OutputOptions, columns: string[]): void {
  print(changes, options, columns);
  if (options.json) return;
  for (const change of recordsIn(isFields(changes) ? changes.result : changes)) {
    const label = ` (${textOf(change.change_id)})`;
    printSteps(change, label);
    printEnding(change, label);
    printAccess(change, label);
    printWarnings(change, label);
  }
}

/** The warnings that make a change wait for a confirmation. */
export function reasonsToConfirm(impact: unknown): string[] {
  const { cuts_off_server: cutOff, confirm_because } = fieldsIn(impact);
  const lockout = cutOff && `It cuts this server off from the console. ${textOf(cutOff)}`;
  return compact([lockout, confirm_because]).map(textOf);
}

function printWarnings({ impact, steps, plans }: Fields, label: string): void {
  const { warnings, access } = fieldsIn(impact);
  const allSteps = [steps, ...recordsIn(plans).map((plan) => plan.steps)].flatMap(recordsIn);
  const texts = [
    ...reasonsToConfirm(impact),
    ...warningsBeside(access as AccessChange | undefined, itemsIn(warnings).map(textOf)),
    ...allSteps.map(({ irreversible: why }) => why && `It cannot be undone. ${textOf(why)}`),
  ];
  printList(`Warnings${label}`, uniq(compact(texts).map(textOf)));
}

function printList(title: string, lines: readonly string[]): void {
  if (lines.length === 0) return;
  printLine();
  printLine(`${title}:`);
  for (const line of lines) printLine(`  ${line}`);
}

function printOutcome(outcome: ChangeOutcome | undefined): void {
  if (!outcome?.detail) return;
  const { label, at, detail, advice } = outcome;
  printLine();
  printLine([`${label}${at ? ` at ${at}` : ''}.`, detail, advice].filter(Boolean).join(' '));
}

function printSteps(change: Fields, label: string): void {
  for (const { steps, controllers } of change.plans ? recordsIn(change.plans) : [change]) {
    const worded = recordsIn(steps).filter(({ sentence }) => sentence);
    if (worded.length === 0) continue;
    printLine();
    printLine(`Steps${change.plans ? ` on ${itemsIn(controllers).join(', ')}` : ''}${label}:`);
    for (const { sentence, details } of worded) {
      printLine(`  ${textOf(sentence)}`);
      for (const detail of itemsIn(details)) printLine(`    ${textOf(detail)}`);
    }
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
  for (const { title, sentences } of access ? accessLists(access) : [])
    printList(`${title}${label}`, sentences);
}
