import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { difference, uniq } from 'es-toolkit/array';
import { omit, pick } from 'es-toolkit/object';
import { attempt } from 'es-toolkit/util';
import pLimit from 'p-limit';
import { messageOf } from '../../common/errors.js';
import {
  type Fields,
  fieldsIn,
  itemsIn,
  leavesOf,
  mapStrings,
  recordsIn,
  textOf,
} from '../../common/json.js';
import { readTextFile } from '../../common/text-file.js';
import { printJson, printLine } from '../print.js';
import { CommandError } from '../run-command.js';
import { askToGoOn, tell } from '../selftest/consent.js';
import { fillFile } from './fill-file.js';
import { printPlan } from './print-plan.js';
import { type CallTool, type ServerChoice, withTools } from './tool-caller.js';

export interface ExportOptions extends ServerChoice {
  readonly controller?: string;
  readonly section?: string[];
  readonly out?: string;
}

export interface PlanOptions extends ServerChoice {
  readonly controller?: string[];
  readonly all?: boolean;
  readonly prune?: boolean;
}

export interface ApplyOptions extends PlanOptions {
  readonly yes?: boolean;
  readonly wait?: boolean;
}

/** 1 is a failure and 2 a wrong command line. */
const DIFFERS = 3;
const AWAITS_APPROVAL = 4;
const SITES_AT_ONCE = 4;
const POLL_MS = 2000;

/** A file, ready to be held against sites. Whatever `call` gives back has its variables hidden. */
interface Job {
  readonly call: CallTool;
  readonly args: Fields;
}

export async function exportConfig(options: ExportOptions): Promise<void> {
  const { controller, section: sections, out, json } = options;
  const result = fieldsIn(
    await withTools(options, (call) => call('export_config', { controller, sections })),
  );
  for (const [section, why] of Object.entries(fieldsIn(result.left_out))) {
    tell(`Left out of ${section}: ${textOf(why)}`);
  }
  const text = json ? `${JSON.stringify(result, null, 2)}\n` : textOf(result.config_yaml);
  if (out === undefined) return void process.stdout.write(text);
  const [error] = attempt(() => writeFileSync(out, text));
  if (error) throw new CommandError(`${out} was not written: ${messageOf(error)}`);
}

export async function planConfig(path: string, options: PlanOptions): Promise<void> {
  const plans = await withJob(path, options, (job) => planSites(job, options));
  if (options.json) printJson(plans);
  else plans.forEach(printPlan);
  const differing = plans.filter(({ in_sync }) => in_sync === false).length;
  if (plans.length > 1 && !options.json) printLine(`${differing} of ${plans.length} sites differ.`);
  refuseFailed(plans, '');
  if (differing > 0) process.exitCode = DIFFERS;
}

/** Plans every site before it changes any, and stops at the first that fails. */
export async function applyConfig(path: string, options: ApplyOptions): Promise<void> {
  const results: Fields[] = [];
  const work = async (job: Job): Promise<void> => {
    const plans = await planSites(job, options);
    if (!options.json) plans.forEach(printPlan);
    refuseFailed(plans, ' Nothing was changed.');
    const due = plans.filter(({ steps }) => itemsIn(steps).length > 0);
    if (due.length > 0 && !options.yes) await askConsent();
    for (const [index, plan] of due.entries()) {
      const result = await applyPlan(job, plan, options).catch((error: unknown) => {
        if (!(error instanceof CommandError)) throw error;
        const rest = due.slice(index + 1).map(({ controller }) => textOf(controller));
        const skipped = rest.length > 0 ? ` Not applied to: ${rest.join(', ')}.` : '';
        throw new CommandError(`${textOf(plan.controller)}: ${error.message}${skipped}`);
      });
      results.push({ ...result, controller: plan.controller });
      if (!options.json) printLine(`${textOf(plan.controller)}: ${describeResult(result)}`);
    }
  };
  await withJob(path, options, work).finally(() => options.json && printJson(results));
  if (results.some(isWaiting)) process.exitCode = AWAITS_APPROVAL;
}

export async function printSchema(): Promise<void> {
  const { withLocalApp } = await import('../local-app.js');
  const { ConfigTools } = await import('../../modules/network/workflows/config/config.tools.js');
  printJson(await withLocalApp(async (app) => app.get(ConfigTools).schema()));
}

async function withJob<T>(
  path: string,
  options: PlanOptions,
  work: (job: Job) => Promise<T>,
): Promise<T> {
  const [error, typed] = attempt(() => readTextFile(path));
  if (typed === null) throw new CommandError(`${path} cannot be read: ${messageOf(error)}`);
  const { text, hide } = fillFile(typed, path, process.env);
  return withTools(options, (callTool) => {
    const call: CallTool = async (tool, args) => {
      const result = await callTool(tool, args).catch((failure: unknown) => {
        if (!(failure instanceof CommandError)) throw failure;
        throw new CommandError(
          hide(failure.message)
            .replace(/^config_yaml\b/, () => path)
            .replace(
              /name one in 'controller' \(.*?\)/,
              'name one with --controller, or give --all',
            ),
        );
      });
      if (tool === 'list_controllers') return result;
      // A site's name may be a variable's value too, and later calls need it as it is.
      return {
        ...mapStrings(fieldsIn(Array.isArray(result) ? result[0] : result), hide),
        ...pick(fieldsIn(result), ['controller', 'token', 'change_id', 'status']),
      };
    };
    return work({ call, args: { config_yaml: text, prune: options.prune ?? false } });
  });
}

async function planSites({ call, args }: Job, options: PlanOptions): Promise<Fields[]> {
  const controllers = options.all
    ? await allControllers(call)
    : uniq(options.controller ?? [undefined]);
  const plan = async (controller: string | undefined): Promise<Fields> => {
    try {
      return fieldsIn(await call('apply_config', { ...args, controller }));
    } catch (error) {
      if (!(error instanceof CommandError) || controllers.length === 1) throw error;
      return { controller, error: error.message };
    }
  };
  const limit = pLimit(SITES_AT_ONCE);
  return Promise.all(controllers.map((controller) => limit(plan, controller)));
}

async function allControllers(call: CallTool): Promise<string[]> {
  const listed = await call('list_controllers', { limit: 100_000 });
  const { complete, note } = fieldsIn(listed);
  if (complete === false) throw new CommandError(textOf(note));
  const rows = recordsIn(listed);
  if (rows.length === 0) throw new CommandError('There is no site to plan.');
  return rows.map(({ name }) => textOf(name));
}

function refuseFailed(plans: readonly Fields[], advice: string): void {
  const failed = plans.filter(({ error }) => error).map(({ controller }) => textOf(controller));
  if (failed.length > 0) throw new CommandError(`Could not plan ${failed.join(', ')}.${advice}`);
}

async function askConsent(): Promise<void> {
  if (!process.stdin.isTTY)
    throw new CommandError('Nothing was changed. To apply this without being asked, add --yes.');
  if (!(await askToGoOn(new AbortController().signal)))
    throw new CommandError('Nothing was changed.');
}

/**
 * The server holds the change, for a token or an approver, and later runs only what it held. So
 * what it holds must be what was shown here.
 */
async function applyPlan(
  { call, args }: Job,
  shown: Fields,
  { wait }: ApplyOptions,
): Promise<Fields> {
  const held = fieldsIn(
    await call('apply_config', { ...args, controller: shown.controller, dry_run: false }),
  );
  const sentences = ({ impact }: Fields): string[] =>
    leavesOf(omit(fieldsIn(impact), ['connected_clients']));
  if (
    !isDeepStrictEqual(held.steps, shown.steps) ||
    difference(sentences(held), sentences(shown)).length > 0
  ) {
    if (isWaiting(held)) await call('withdraw_change', { change_id: held.change_id });
    throw new CommandError(
      'The site has changed since this plan was made, so it was not applied. Run the command again.',
    );
  }
  if (!isWaiting(held))
    return fieldsIn(await call('confirm_destructive_action', { token: held.token }));
  if (!wait) return held;
  tell(`${textOf(shown.controller)}: ${describeResult(held)}`);
  for (;;) {
    await sleep(POLL_MS);
    const change = fieldsIn(await call('list_changes', { change_id: held.change_id }));
    if (change.status === 'applied') return change;
    if (isWaiting(change) || change.status === 'applying') continue;
    throw new CommandError(
      `The change is ${textOf(change.status)}. ${textOf(change.error ?? change.reason)}`.trim(),
    );
  }
}

function isWaiting({ status }: Fields): boolean {
  return status === 'pending_approval';
}

function describeResult(result: Fields): string {
  const id = textOf(result.change_id);
  if (!isWaiting(result)) return `applied. To take it back: mcp-unifi changes undo ${id}`;
  const command = `mcp-unifi approvals approve ${id}`;
  // The server names the command only where it can approve.
  return textOf(result.next).includes(command)
    ? `waits for approval. An approver runs: ${command}`
    : `waits for approval. An approver decides ${id} on the operator page.`;
}
