import { type Fields, isFields } from '../../common/json.js';
import { callAsOperator, withLocalApp } from '../local-app.js';
import type { OutputOptions } from '../options.js';
import { CommandError } from '../run-command.js';
import { printChange, printChanges, reasonsToConfirm } from './print-change.js';

export interface DecisionOptions extends OutputOptions {
  readonly reason?: string;
}

export interface ListOptions extends OutputOptions {
  readonly status?: string;
}

export interface UndoOptions extends OutputOptions {
  readonly dryRun?: boolean;
  readonly yes?: boolean;
}

export interface KeepOptions extends OutputOptions {
  readonly until?: string;
  readonly dryRun?: boolean;
}

const COLUMNS = ['change_id', 'created_at', 'status', 'client_id', 'controller', 'summary'];

export async function listChanges(options: ListOptions): Promise<void> {
  printChanges(await call('list_changes', options, { status: options.status }), options, COLUMNS);
}

export async function showChange(id: string, options: OutputOptions): Promise<void> {
  const found = await call('list_changes', options, { change_id: id });
  printChange(Array.isArray(found) ? found[0] : found, options);
}

export async function undoChange(id: string, options: UndoOptions): Promise<void> {
  const result = await withLocalApp(async (app) => {
    const args = { change_id: id, dry_run: options.dryRun };
    const first = await callAsOperator(app, 'undo_change', args, !options.json);
    if (!isFields(first) || first.preview !== true) return first;
    // Typing the command is the operator's confirmation, but not of what they could not know.
    const surprise = reasonsToConfirm(first.impact).join(' ');
    if (surprise && !options.yes) {
      throw new CommandError(`${surprise} Nothing was changed. To go ahead, add --yes.`);
    }
    return callAsOperator(app, 'confirm_destructive_action', { token: first.token }, !options.json);
  });
  printChange(result, options);
}

/** Typing the command is the operator's confirmation: they saw the change when it was made. */
export async function keepChange(id: string, options: KeepOptions): Promise<void> {
  const result = await withLocalApp(async (app) => {
    const args = { change_id: id, undo_at: options.until, dry_run: options.dryRun };
    const first = await callAsOperator(app, 'keep_change', args, !options.json);
    if (!isFields(first) || first.preview !== true) return first;
    return callAsOperator(app, 'confirm_destructive_action', { token: first.token }, !options.json);
  });
  printChange(result, options);
}

export async function listApprovals(options: OutputOptions): Promise<void> {
  printChanges(await call('list_approvals', options), options, COLUMNS);
}

export async function decide(tool: string, id: string, options: DecisionOptions): Promise<void> {
  printChange(await call(tool, options, { change_id: id, reason: options.reason }), options);
}

function call(tool: string, { json }: OutputOptions, args?: Fields): Promise<unknown> {
  return withLocalApp((app) => callAsOperator(app, tool, args, !json));
}
