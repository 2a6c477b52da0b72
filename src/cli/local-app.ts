import type { INestApplicationContext } from '@nestjs/common';
import { noop } from 'es-toolkit/function';
import { createApp } from '../app.js';
import { KnownNames } from '../auth/known-names.js';
import { LOCAL_OPERATOR } from '../auth/local-operator.js';
import { ConfiguredTokens } from '../auth/tokens/configured-tokens.js';
import { type Fields, isFields, textOf } from '../common/json.js';
import { loadSettings } from '../config/load-settings.js';
import type { Settings } from '../config/settings.js';
import { Dispatcher } from '../tools/dispatch/dispatcher.js';
import { CommandError } from './run-command.js';

const FOR_EVER_DAYS = 36_500;

/** Opens the application on the data folder for one command: no listener, and no token needed. */
export async function withLocalApp<T>(
  work: (app: INestApplicationContext) => Promise<T>,
  settings: Settings = loadSettings(process.env),
): Promise<T> {
  const { audit, changes } = settings;
  const { level } = settings.log;
  // Stdout carries the command's result, which scripts parse.
  const sink = audit.sink === 'stdout' ? 'stderr' : audit.sink;
  const app = await createApp({
    // oxlint-disable-next-line typescript/no-misused-spread -- settings are plain data
    ...settings,
    // A shell may lack the server's longer retentions, so a command leaves pruning to the server.
    audit: { ...audit, sink, keepsIndex: true },
    changes: { ...changes, journalRetentionDays: FOR_EVER_DAYS },
    // The server has said these at its start; a command prints its result and little else.
    warnings: [],
    log: { level: level === 'info' ? 'warn' : level, format: 'text' },
  });
  try {
    // A token may be denied a console that is not stored yet. A command that needs it reports a fault.
    if (settings.cloudAccounts.length > 0) {
      const read = (): unknown => app.get(ConfiguredTokens).callers;
      await app.get(KnownNames).checkAtStart(read).catch(noop);
    }
    return await work(app);
  } finally {
    await app.close();
  }
}

/** Calls a tool as the local operator. A failure ends the command. */
export async function callAsOperator(
  app: INestApplicationContext,
  tool: string,
  args: Fields = {},
  forPerson = false,
): Promise<unknown> {
  const { value, failure } = await app.get(Dispatcher).call({
    caller: LOCAL_OPERATOR,
    tool,
    args,
    view: { listing: 'full' },
    unlisted: true,
    forPerson,
  });
  if (failure) throw new CommandError(isFields(value) ? textOf(value.error) : failure);
  return value;
}
