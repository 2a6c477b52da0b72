#!/usr/bin/env node
import { runCommand } from './cli/run-command.js';

await runCommand(async () => {
  // MCP clients start the server with no arguments, and should not wait for a parser of them.
  if (process.argv.length === 2) return (await import('./cli/serve.js')).serve();
  return (await import('./cli/program.js')).runProgram(process.argv.slice(2));
});
