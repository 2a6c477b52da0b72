import { type Command, Option } from 'commander';
import { jsonOption, portOption, wholeNumber } from '../options.js';
import type { SimulatorFlags } from './simulate.js';

export function addSimulator(program: Command): void {
  program
    .command('simulator')
    .description('run a simulated console on loopback, and print the variables that reach it')
    .addOption(portOption("the console's port (default: a free one)"))
    .option('--access-port <port>', "Access's port (default: a free one)", wholeNumber(0, 65_535))
    .option('--api-key <key>', 'the API key to accept')
    .addOption(
      new Option('--profile <version>', 'Network 9, 10 or 11 (default: 10)').argParser(
        wholeNumber(9, 11),
      ),
    )
    .option('--clients <count>', 'number of clients', wholeNumber(0, 50_000))
    .option('--devices <count>', 'number of devices', wholeNumber(1, 2000))
    .option('--sites <count>', 'number of sites', wholeNumber(1, 100))
    .option('--troubled', 'give clients, radios and cables faults to diagnose')
    .option('--standalone', 'a self-hosted controller in place of a UniFi OS console')
    .addOption(
      new Option('--cloud', "play Ubiquiti's cloud, with the consoles behind it").conflicts([
        'standalone',
        'accessPort',
      ]),
    )
    .addOption(cloudCount('--consoles <count>', 'consoles behind the cloud (default: 3)', 1))
    .addOption(cloudCount('--offline <count>', 'how many of them are offline', 0))
    .option('--delay <ms>', 'wait this long before each reply', wholeNumber(0, 600_000))
    .addOption(jsonOption())
    .action(async (flags: SimulatorFlags) => (await import('./simulate.js')).simulate(flags));
}

function cloudCount(flags: string, description: string, least: number): Option {
  return new Option(flags, description)
    .argParser(wholeNumber(least, 2000))
    .implies({ cloud: true });
}
