import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { bindImports } from './test/support/bind-imports.js';
import { SlowFirst } from './test/support/slow-first.js';
import { temporaryFolderEnv } from './test/support/temporary-folder.js';

export default defineConfig({
  plugins: [bindImports],
  // What a plugin imports must be the copy that the server under test runs on.
  resolve: { alias: [{ find: /^mcp-unifi$/, replacement: `${import.meta.dirname}/src/index.ts` }] },
  test: {
    include: ['test/**/*.test.ts'],
    // One more than there are cores, since a worker often waits for the disk or for a timer.
    maxWorkers: availableParallelism() + 1,
    // Each worker loads the 800 source files once, not once for each test file. So a test must put
    // back what it changes in a module, and uses `vi.spyOn`, since `vi.mock` would come too late.
    isolate: false,
    sequence: { sequencer: SlowFirst },
    env: temporaryFolderEnv(),
    // With V8's own settings, a third of a worker's time goes to collecting and optimising on
    // other threads. That pays only where cores are idle.
    execArgv: [
      '--min-semi-space-size=64',
      '--max-semi-space-size=64',
      '--initial-old-space-size=768',
      '--single-threaded-gc',
      '--no-flush-bytecode',
      '--max-inlined-bytecode-size=60',
      '--max-inlined-bytecode-size-cumulative=120',
      '--max-inlined-bytecode-size-absolute=400',
      // Optimises later. Newer versions of Node lack the flag, and have a cheaper compiler.
      ...(process.version.startsWith('v20.') ? ['--interrupt-budget=500000'] : []),
    ],
    setupFiles: [
      'test/support/prepare-worker.ts',
      'test/support/close-servers.ts',
      'test/reference/watch.ts',
    ],
    // Most tests boot a server and a simulator, which takes a while on a small, busy machine.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
