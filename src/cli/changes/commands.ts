import type { Command } from 'commander';
import { withServerOptions } from '../client/commands.js';
import { jsonOption, type OutputOptions } from '../options.js';
import type { DecisionOptions, KeepOptions, ListOptions, UndoOptions } from './changes.js';
import type { CollectOptions } from './collect.js';

const DECISIONS = {
  approve: 'apply a held change',
  reject: 'discard a held change',
  withdraw: 'discard your own held change',
};

export function addChanges(program: Command): void {
  const changes = program.command('changes').description('list, show, undo and keep changes');

  changes
    .command('list')
    .description('list recent changes')
    .option('--status <status>', 'only changes in this state')
    .addOption(jsonOption())
    .action(async (options: ListOptions) => (await import('./changes.js')).listChanges(options));

  changes
    .command('show <id>')
    .description("show a change's steps and outcome")
    .addOption(jsonOption())
    .action(async (id: string, options: OutputOptions) =>
      (await import('./changes.js')).showChange(id, options),
    );

  withServerOptions(changes.command('collect <id>'))
    .description('show the passphrase, VPN profile or codes that a change made')
    .option('--out <path>', 'save it to a new file instead')
    .option('--qr', 'draw the QR code even if the output is no terminal')
    .action(async (id: string, options: CollectOptions) =>
      (await import('./collect.js')).collect(id, options),
    );

  changes
    .command('undo <id>')
    .description('reverse a change')
    .option('--dry-run', 'show what would be done')
    .option('--yes', 'go ahead despite a warning, such as of a lockout or of lost edits')
    .addOption(jsonOption())
    .action(async (id: string, options: UndoOptions) =>
      (await import('./changes.js')).undoChange(id, options),
    );

  changes
    .command('stop <id>')
    .description('stop a running rollout before its next site or device')
    .option('--reason <text>', 'kept with the rollout')
    .addOption(jsonOption())
    .action(async (id: string, options: DecisionOptions) =>
      (await import('./changes.js')).decide('withdraw_change', id, options),
    );

  changes
    .command('keep <id>')
    .description('cancel or move the end of a timed change')
    .option('--until <time>', 'the new end, such as 2h or 07:00; without it, never')
    .option('--dry-run', 'show what would be kept')
    .addOption(jsonOption())
    .action(async (id: string, options: KeepOptions) =>
      (await import('./changes.js')).keepChange(id, options),
    );
}

export function addApprovals(program: Command): void {
  const approvals = program.command('approvals').description('decide on held changes');

  approvals
    .command('list')
    .description('list the changes that wait for a decision')
    .addOption(jsonOption())
    .action(async (options: OutputOptions) =>
      (await import('./changes.js')).listApprovals(options),
    );

  for (const [decision, description] of Object.entries(DECISIONS)) {
    approvals
      .command(`${decision} <id>`)
      .description(description)
      .option('--reason <text>', 'kept with the decision')
      .addOption(jsonOption())
      .action(async (id: string, options: DecisionOptions) =>
        (await import('./changes.js')).decide(`${decision}_change`, id, options),
      );
  }
}
