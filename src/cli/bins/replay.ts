#!/usr/bin/env node
import { runProgram } from '../program.js';
import { runCommand } from '../run-command.js';

await runCommand(() => runProgram(['replay', ...process.argv.slice(2)]));
