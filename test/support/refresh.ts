import type { TestServer } from '../../src/testing/index.js';
import { ConsoleRegistry } from '../../src/unifi/console-registry.js';

/** Empties the server's cache, so that it sees what a test did to the console. */
export function refreshConsoles({ app }: TestServer): void {
  const consoles = app.get(ConsoleRegistry);
  for (const name of consoles.names()) consoles.refresh(name);
}
