import { messageOf } from '../../common/errors.js';
import type { SimulatedCloud, Simulator } from '../../simulator/index.js';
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
  readonly cloud?: boolean;
  readonly consoles?: number;
  readonly offline?: number;
  readonly delay?: number;
}

export async function simulate({ json, delay, ...options }: SimulatorFlags): Promise<void> {
  const stopped = stopSignal();
  const simulator = await start(options).catch((error: unknown) => {
    throw new CommandError(`The simulator cannot start: ${messageOf(error)}`);
  });
  if (delay) simulator.faults.add({ delayMs: delay });
  if (json) printJson(simulator.env);
  else {
    const what = options.cloud ? 'cloud' : 'console';
    printLine(`# A simulated ${what} is running until Ctrl-C. These settings reach it:`);
    for (const [name, value] of Object.entries(simulator.env)) printLine(`${name}=${value}`);
  }
  await stopped;
  await simulator.close();
}

async function start(flags: SimulatorFlags): Promise<Simulator | SimulatedCloud> {
  const { startCloud, startSimulator } = await import('../../simulator/index.js');
  const { cloud, consoles = 3, offline = 0, port, apiKey, ...each } = flags;
  if (!cloud) return startSimulator({ ...each, port, apiKey, lively: true });
  if (offline > consoles) throw new Error(`--offline is more than the ${consoles} consoles`);
  return startCloud({ consoles, offline, port, apiKey, each });
}
