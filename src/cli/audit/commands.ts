import { type Command, Option } from 'commander';
import { OUTCOMES } from '../../audit/entry/audit-entry.js';
import { CALL_STATUSES } from '../../audit/entry/call-status.js';
import { jsonOption, type OutputOptions, wholeNumber } from '../options.js';
import type { ReplayOptions } from './replay.js';
import type { FilterOptions, TailOptions } from './search.js';

const MAX_ENTRIES = 100_000;

export function addAudit(program: Command): void {
  const audit = program.command('audit').description('verify and search the audit log');
  const listing = (name: string, description: string, limit: number): Command =>
    audit
      .command(name)
      .description(description)
      .option('--client <id>', 'only this client')
      .option('--tool <name>', 'only this tool')
      .option('--controller <name>', 'only this controller')
      .addOption(new Option('--outcome <outcome>', 'only this outcome').choices(OUTCOMES))
      .addOption(new Option('--status <status>', 'only what came to this').choices(CALL_STATUSES))
      .option('--search <words>', "only entries with these words, such as a record's name")
      .option('--since <time>', 'a date, a time with its zone, or an age such as 2h')
      .option('--until <time>', 'as --since')
      .option('-n, --limit <count>', 'how many entries', wholeNumber(1, MAX_ENTRIES), limit)
      .addOption(jsonOption());

  audit
    .command('verify [logs...]')
    .description("check the hash chain of files, oldest first (default: this server's log)")
    .addOption(jsonOption())
    .addHelpText('after', '\nExit codes: 0 intact, 1 broken, 2 unreadable, 3 intact with warnings.')
    .action(async (logs: string[], options: OutputOptions) =>
      (await import('./verify.js')).verifyLogs(logs, options),
    );

  listing('tail', 'show the latest entries, oldest first', 20)
    .option('-f, --follow', 'go on showing new entries')
    .action(async (options: TailOptions) => (await import('./search.js')).tail(options));

  listing('search', 'find entries, newest first', 100).action(async (options: FilterOptions) =>
    (await import('./search.js')).search(options),
  );

  program
    .command('replay <log>')
    .description("make an audit log's calls again, against the simulator")
    .option('--real', 'make them against a real controller')
    .option('--target-controller <name>', 'with --real: the controller whose calls are made')
    .option('--i-mean-it', 'with --real: accept that this changes that controller')
    .addOption(jsonOption())
    .addHelpText('after', '\nExit codes: 0 none failed, 1 some failed, 2 bad usage or log.')
    .action(async (log: string, options: ReplayOptions) =>
      (await import('./replay.js')).replay(log, options),
    );
}
