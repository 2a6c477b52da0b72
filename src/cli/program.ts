import { Command, CommanderError } from 'commander';
import { VERSION } from '../common/version.js';
import { addAudit } from './audit/commands.js';
import { addApprovals, addChanges } from './changes/commands.js';
import { addClientCommands } from './client/commands.js';
import { addConfig } from './config/commands.js';
import { addConsoleCommands } from './console/commands.js';
import { addPlugin } from './plugin/commands.js';
import { addServerCommands } from './server/commands.js';
import { addSimulator } from './simulator/commands.js';
import { addToken } from './token/commands.js';

/** Each declares its flags only, and imports the code that does the work when it is run. */
const COMMANDS: readonly ((program: Command) => void)[] = [
  // In the order of the help text.
  addServerCommands,
  addClientCommands,
  addConsoleCommands,
  addConfig,
  addToken,
  addChanges,
  addApprovals,
  addAudit,
  addSimulator,
  addPlugin,
];

const USAGE_ERROR = 2;

export async function runProgram(args: readonly string[]): Promise<void> {
  const program = new Command('mcp-unifi')
    .description('MCP server for UniFi. With no command it serves, as the environment says.')
    .version(VERSION)
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride();
  for (const add of COMMANDS) add(program);
  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? 0 : USAGE_ERROR;
  }
}
