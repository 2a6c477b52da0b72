import { inspect } from 'node:util';
import { StartupError, ToolError } from '../common/errors.js';
import { printable } from '../common/text/printable.js';

/** Ends a command with a message for the user and an exit code. */
export class CommandError extends Error {
  constructor(
    message: string,
    readonly exitCode = 1,
  ) {
    super(message);
  }
}

/** Runs a command as the whole of this process. */
export async function runCommand(command: () => Promise<void>): Promise<void> {
  // A reader such as `head` may leave early.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // The stdout audit sink listens too, and refuses calls until it can write again.
    if (error.code !== 'EPIPE' && process.stdout.listenerCount('error') === 1) throw error;
  });
  try {
    await command();
  } catch (error) {
    const { exitCode, text } = failureOf(error);
    process.exitCode = exitCode;
    // An application that failed half way through its start may hold timers and sockets.
    process.stdout.write('', () => process.stderr.write(text, () => process.exit()));
  }
}

/** How a command that threw ends. Only a fault of ours shows a stack. */
export function failureOf(error: unknown): { exitCode: number; text: string } {
  const expected =
    error instanceof CommandError || error instanceof StartupError || error instanceof ToolError;
  return {
    exitCode: error instanceof CommandError ? error.exitCode : 1,
    text: `mcp-unifi: ${expected ? printable(error.message) : inspect(error)}\n`,
  };
}
