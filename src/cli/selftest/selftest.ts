import { accessSync, constants, existsSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { INestApplicationContext } from '@nestjs/common';
import { LOCAL_OPERATOR } from '../../auth/local-operator.js';
import { someOf } from '../../common/text/some-of.js';
import { messageOf } from '../../common/errors.js';
import { loadSettings } from '../../config/load-settings.js';
import type { Settings } from '../../config/settings.js';
import { Scope } from '../../tools/scope/scope.js';
import { Fleet } from '../../unifi/fleet/fleet.js';
import { withLocalApp } from '../local-app.js';
import type { OutputOptions } from '../options.js';
import { printJson, printLine } from '../print.js';
import { CommandError } from '../run-command.js';
import { stopSignal } from '../stop-signal.js';
import { type Check, STATUSES } from './check.js';
import { askToGoOn, tell } from './consent.js';
import { SelftestRun } from './run.js';

export interface SelftestOptions extends OutputOptions {
  readonly controller?: string;
  readonly writes?: boolean;
  readonly yes?: boolean;
  readonly report?: string;
}

const USAGE_ERROR = 2;
const INTERRUPTED = 130;
const SIMULATED =
  'This tests the built-in simulator, not a console. Set UNIFI_HOST and UNIFI_API_KEY.';

export async function selftest(options: SelftestOptions): Promise<void> {
  const settings = loadSettings(process.env);
  refuseEarly(options, settings);
  const stop = new AbortController();
  void stopSignal().then(() => {
    tell('Stopping. Any scratch records are removed first.');
    stop.abort();
  });
  await withLocalApp((app) => runAndReport(app, options, stop.signal), settings);
  if (stop.signal.aborted) process.exitCode = INTERRUPTED;
}

async function runAndReport(
  app: INestApplicationContext,
  options: SelftestOptions,
  stop: AbortSignal,
): Promise<void> {
  await app.get(Fleet).refresh();
  refuseUnnamed(app, options);
  const run = new SelftestRun(app, {
    ...options,
    record: options.report !== undefined,
    stop,
    tell,
    agree: () => (options.yes ? Promise.resolve(true) : askToGoOn(stop)),
    show: options.json ? undefined : printRow,
  });
  await run.connect();
  try {
    await run.perform();
  } finally {
    if (options.json) printJson(run.checks);
    else for (const line of ['', summaryOf(run.checks)]) printLine(line);
    if (run.controller.simulated) tell(SIMULATED);
    if (options.report !== undefined) save(options.report, await run.report());
  }
  if (run.checks.some(({ status }) => status === 'fails')) process.exitCode = 1;
}

/** A cloud account has no default, and the tools' own error would not name the flag. */
function refuseUnnamed(app: INestApplicationContext, { controller }: SelftestOptions): void {
  const scope = app.get(Scope);
  const names = scope.controllers(LOCAL_OPERATOR);
  const hasDefault = names.some((name) => name === scope.namedController(undefined));
  if (controller !== undefined || names.length < 2 || hasDefault) return;
  throw new CommandError(`Choose a site with --controller: ${someOf(names)}.`, USAGE_ERROR);
}

/** Before the reads, so that nobody waits for them only to be refused. */
function refuseEarly({ writes, yes, report }: SelftestOptions, settings: Settings): void {
  const refuse = (message: string): never => {
    throw new CommandError(message, USAGE_ERROR);
  };
  if (writes && settings.readonly) refuse('--writes cannot run while MCP_UNIFI_READONLY is true.');
  if (writes && !settings.modules.includes('network')) {
    refuse('--writes tests Network, which MCP_UNIFI_MODULES_ENABLED leaves out.');
  }
  if (writes && !yes && !process.stdin.isTTY) {
    refuse('--writes asks before it writes, and there is no terminal. Add --yes to agree.');
  }
  if (report === undefined) return;
  if (report.trim() === '') refuse('--report needs the name of a file.');
  if (existsSync(report)) refuse(`${report} exists already.`);
  try {
    accessSync(dirname(report), constants.W_OK);
  } catch (error) {
    refuse(`${report} cannot be written: ${messageOf(error)}`);
  }
}

function printRow({ status, tool, detail = '' }: Check): void {
  printLine(`${status.padEnd(17)}${tool.padEnd(32)} ${detail}`.trimEnd());
}

function summaryOf(checks: readonly Check[]): string {
  const count = (wanted: string): number => checks.filter(({ status }) => status === wanted).length;
  return STATUSES.map((status) => `${status}: ${count(status)}`).join(', ');
}

function save(path: string, report: unknown): void {
  try {
    writeFileSync(path, `${JSON.stringify(report, null, 2)}\n`, { flag: 'wx' });
  } catch (error) {
    throw new CommandError(`The report was not saved: ${messageOf(error)}`);
  }
  tell(`The report is in ${path}.`);
}
