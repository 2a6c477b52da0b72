import { defineConfig } from 'vitest/config';

// Apart from `npm test`, because these install from the registry and take minutes.
export default defineConfig({
  test: { include: ['test/package/*.package.ts'], testTimeout: 600_000, hookTimeout: 900_000 },
});
