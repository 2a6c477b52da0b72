import { statSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { INestApplicationContext } from '@nestjs/common';
import { type LoggedCall, readLoggedCalls } from '../../audit/logged-calls.js';
import { LOCAL_OPERATOR } from '../../auth/local-operator.js';
import { messageOf, StartupError } from '../../common/errors.js';
import { isFields, textOf } from '../../common/json.js';
import { loadSettings } from '../../config/load-settings.js';
import { Dispatcher } from '../../tools/dispatch/dispatcher.js';
import { Scope } from '../../tools/scope/scope.js';
import { Fleet } from '../../unifi/fleet/fleet.js';
import { withLocalApp } from '../local-app.js';
import type { OutputOptions } from '../options.js';
import { printLine } from '../print.js';
import { CommandError } from '../run-command.js';

export interface ReplayOptions extends OutputOptions {
  readonly real?: boolean;
  readonly targetController?: string;
  readonly iMeanIt?: boolean;
}

const CALLER = { ...LOCAL_OPERATOR, clientId: 'mcp-unifi-replay' };
const usage = (message: string): CommandError => new CommandError(message, 2);

export async function replay(log: string, options: ReplayOptions): Promise<void> {
  const { real, targetController: target, iMeanIt } = options;
  if ((real || target !== undefined || iMeanIt) && !(real && target && iMeanIt)) {
    throw usage(
      'To reach a real controller, give all of --real, --target-controller and --i-mean-it.',
    );
  }
  const calls = await readLoggedCalls(log).catch((error: unknown) => {
    throw usage(`Cannot replay ${log}: ${messageOf(error)}`);
  });
  try {
    await (target ? onController(target, log, calls, options) : onSimulator(calls, options));
  } catch (error) {
    throw error instanceof StartupError ? usage(error.message) : error;
  }
}

/** With a store of its own, so that nothing simulated enters the log or the journal. */
async function onSimulator(calls: readonly LoggedCall[], options: ReplayOptions): Promise<void> {
  const settings = loadSettings({ ...process.env, STUB_MODE: 'true' });
  const dataDir = await mkdtemp(join(tmpdir(), 'mcp-unifi-replay-'));
  try {
    await withLocalApp(
      (app) => makeCalls(app, calls, options),
      Object.assign(settings, {
        dataDir,
        databaseUrl: undefined,
        tracing: undefined,
        audit: { ...settings.audit, sink: 'none' },
        changes: { ...settings.changes, webhook: undefined },
      }),
    );
  } finally {
    await rm(dataDir, { recursive: true, force: true });
  }
}

async function onController(
  target: string,
  log: string,
  calls: readonly LoggedCall[],
  options: ReplayOptions,
): Promise<void> {
  const settings = loadSettings(process.env);
  if (settings.simulated) throw usage('--real needs a configured console, and STUB_MODE off.');
  if (settings.audit.sink === 'file' && isSameFile(log, settings.audit.path)) {
    throw usage(`${log} is the live audit log, which the replay would add to. Replay a copy.`);
  }
  const resolve = (name: string | null): string | null =>
    name === 'default' ? (settings.defaultController ?? name) : name;
  const aimed = calls.map((call) =>
    resolve(call.controller) === resolve(target)
      ? call
      : { ...call, obstacle: call.obstacle ?? `not a call to '${target}'` },
  );
  await withLocalApp(async (app) => {
    await app.get(Fleet).refresh();
    const known = app.get(Scope).controllers(CALLER);
    if (!known.some((name) => name === resolve(target))) {
      throw usage(`Unknown controller '${target}'. Available: ${known.join(', ')}.`);
    }
    await makeCalls(app, aimed, options);
  }, settings);
}

async function makeCalls(
  app: INestApplicationContext,
  calls: readonly LoggedCall[],
  { json }: ReplayOptions,
): Promise<void> {
  const dispatcher = app.get(Dispatcher);
  const counts = { ok: 0, failed: 0, skipped: 0 };
  for (const call of calls) {
    const { tool, controller, obstacle } = call;
    const error = obstacle === undefined ? await errorOf(dispatcher, call) : undefined;
    const status = obstacle === undefined ? (error === undefined ? 'ok' : 'failed') : 'skipped';
    counts[status] += 1;
    const outcome = { success: status === 'ok', error: error ?? null };
    const skip = { skipped: status === 'skipped', skip_reason: obstacle ?? null };
    const note = obstacle ?? error;
    if (json) printLine(JSON.stringify({ tool, controller, ...outcome, ...skip }));
    else printLine(`${status.padEnd(7)}  ${tool} (${controller ?? '-'})${note ? `: ${note}` : ''}`);
  }
  if (!json) printLine(`${counts.ok} ok, ${counts.failed} failed, ${counts.skipped} skipped.`);
  process.exitCode = counts.failed > 0 ? 1 : 0;
}

async function errorOf(dispatcher: Dispatcher, call: LoggedCall): Promise<string | undefined> {
  const { tool, controller } = call;
  // The entry's controller is the one that was checked against the target, whatever args say.
  const args = controller === null ? call.args : { ...call.args, controller };
  const { value, failure } = await dispatcher.call({
    caller: CALLER,
    tool,
    args,
    // This view can call every tool, search_tools and describe_tool too.
    view: { listing: 'compact' },
  });
  if (failure === undefined) return undefined;
  return isFields(value) ? textOf(value.error) : failure;
}

function isSameFile(one: string, other: string): boolean {
  const [a, b] = [one, other].map((path) => statSync(path, { throwIfNoEntry: false }));
  return a?.ino === b?.ino && a?.dev === b?.dev;
}
