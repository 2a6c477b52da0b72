import { messageOf } from '../../common/errors.js';
import type { OutputOptions } from '../options.js';
import { printJson, printLine } from '../print.js';
import { CommandError } from '../run-command.js';
import { stopSignal } from '../stop-signal.js';

export interface SimulatorFlags extends OutputOptions {
  readonly port?: number;
  readonly accessPort?: number;
  readonly apiKey?: string;
  readonly profile?: 9 | 10 | 11;
  readonly clients?: number;
  readonly devices?: number;
  readonly sites?: number;
  readonly troubled?: boolean;
  readonly standalone?: boolean;
  readonly delay?: number;
}

export async function simulate({ json, delay, ...options }: SimulatorFlags): Promise<void> {
  const { startSimulator } = await import('../../simulator/index.js');
  const stopped = stopSignal();
  const simulator = await startSimulator({ ...options, lively: true }).catch((error: unknown) => {
    throw new CommandError(`The simulator cannot start: ${messageOf(error)}`);
  });
  if (delay) simulator.faults.add({ delayMs: delay });
  if (json) printJson(simulator.env);
  else {
    printLine('# A simulated console is running until Ctrl-C. These settings reach it:');
    for (const [name, value] of Object.entries(simulator.env)) printLine(`${name}=${value}`);
  }
  await stopped;
  await simulator.close();
}
