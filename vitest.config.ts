import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: ['reflect-metadata'],
    // Most tests boot a server and a simulator, which takes a while on a small, busy machine.
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
