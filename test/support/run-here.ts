import { vi } from 'vitest';
import { createLogger } from '../../src/app-logger.js';
import { runProgram } from '../../src/cli/program.js';
import { failureOf } from '../../src/cli/run-command.js';

/**
 * Runs a command in this process, at a tenth of the cost of starting one. It takes over the
 * process's folder, environment and output, so run one at a time. Spawn a command whose log,
 * signals or end the test is about, and one that stands for a second process.
 */
export async function runHere(args: string[], cwd: string, env: Record<string, string>) {
  // A process keeps its first logger, which must be like a test server's in any order of files.
  await createLogger({ level: 'error', format: 'json' });
  const usual = { cwd: process.cwd(), env: process.env };
  const output = { stdout: '', stderr: '' };
  const spies = (['stdout', 'stderr'] as const).map((name) =>
    vi.spyOn(process[name], 'write').mockImplementation((text) => {
      output[name] += String(text);
      return true;
    }),
  );
  process.chdir(cwd);
  process.env = env;
  try {
    await runProgram(args);
    return { code: process.exitCode ?? 0, ...output };
  } catch (error) {
    const { exitCode, text } = failureOf(error);
    return { code: exitCode, stdout: output.stdout, stderr: output.stderr + text };
  } finally {
    process.exitCode = undefined;
    process.env = usual.env;
    process.chdir(usual.cwd);
    for (const spy of spies) spy.mockRestore();
  }
}
