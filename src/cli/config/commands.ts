import { type Command, Option } from 'commander';
import { withServerOptions } from '../client/commands.js';
import { collect } from '../options.js';
import type { ApplyOptions, ExportOptions, PlanOptions } from './config.js';
import type { HistoryOptions } from './history.js';

export function addConfig(program: Command): void {
  const config = program.command('config').description('keep a site in a YAML file');
  const command = (usage: string, description: string): Command =>
    withServerOptions(config.command(usage).description(description)).option(
      '--server',
      "use this machine's running server (default: no server, unless a flag above names one)",
    );
  const withFile = (usage: string, description: string): Command =>
    command(usage, description)
      .option('--controller <name>', 'a site; may be repeated', collect)
      .addOption(new Option('--all', 'every site').conflicts('controller'))
      .option('--prune', "in the file's sections, delete other records and reset left-out fields");

  command('export', 'print the configuration of a site')
    .option('--controller <name>', 'the site')
    .option('--section <name>', 'only this section; may be repeated', collect)
    .option('--out <path>', 'write it to this file')
    .action(async (options: ExportOptions) => (await import('./config.js')).exportConfig(options));

  withFile('plan <file>', 'show what a file would change; exits with 3 if a site differs').action(
    async (path: string, options: PlanOptions) =>
      (await import('./config.js')).planConfig(path, options),
  );

  withFile('apply <file>', 'show the plan, ask, and apply it; exits with 4 if it awaits approval')
    .option('--yes', 'do not ask')
    .option('--wait', 'wait for the decision where a change needs approval')
    .action(async (path: string, options: ApplyOptions) =>
      (await import('./config.js')).applyConfig(path, options),
    );

  command('history', 'show who changed what, latest first')
    .option('--controller <name>', 'the site')
    .option('--section <name>', 'only this section')
    .option('--search <text>', 'only changes that mention this, such as a name')
    .option('--elsewhere', 'only changes that were not made through this server')
    .option('--from <time>', 'such as 2h, yesterday or 2027-01-31')
    .option('--to <time>', 'the same forms')
    .action(async (options: HistoryOptions) => (await import('./history.js')).showHistory(options));

  config
    .command('schema')
    .description('print the JSON Schema of the file, for editors')
    .action(async () => (await import('./config.js')).printSchema());
}
