import type { INestApplicationContext } from '@nestjs/common';
import { createApp } from '../app.js';
import { LOCAL_OPERATOR } from '../auth/local-operator.js';
import { type Fields, isFields, textOf } from '../common/json.js';
import { loadSettings } from '../config/load-settings.js';
import type { Settings } from '../config/settings.js';
import { Dispatcher } from '../tools/dispatcher.js';
import { CommandError } from './run-command.js';

/** Opens the application on the data folder for one command: no listener, and no token needed. */
export async function withLocalApp<T>(
  work: (app: INestApplicationContext) => Promise<T>,
  settings: Settings = loadSettings(process.env),
): Promise<T> {
  const { level } = settings.log;
  const app = await createApp({
    // oxlint-disable-next-line typescript/no-misused-spread -- settings are plain data
    ...settings,
    // Stdout carries the command's result, which scripts parse.
    audit:
      settings.audit.sink === 'stdout' ? { ...settings.audit, sink: 'stderr' } : settings.audit,
    // The server has said these at its start; a command prints its result and little else.
    warnings: [],
    log: { level: level === 'info' ? 'warn' : level, format: 'text' },
  });
  try {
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
): Promise<unknown> {
  const { value, failure } = await app
    .get(Dispatcher)
    .call({ caller: LOCAL_OPERATOR, tool, args, view: { listing: 'full' }, unlisted: true });
  if (failure) throw new CommandError(isFields(value) ? textOf(value.error) : failure);
  return value;
}
