import type { TestServer } from '../../src/testing/index.js';

interface Started {
  readonly server: TestServer;
  readonly start: unknown;
  readonly settings: string;
  isIdle: boolean;
}

/** The shared servers of the running test file. */
export const started: Started[] = [];
