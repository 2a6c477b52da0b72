import { Console } from 'node:console';
import { createApp } from '../../app.js';
import { Shutdown } from '../../common/shutdown.js';
import type { Settings } from '../../config/settings.js';
import { McpFactory } from '../../mcp/mcp-factory.js';
import { StdioConnection } from '../../mcp/stdio/stdio-connection.js';
import { DueWork } from '../../store/due-work.js';
import { stopSignal } from '../stop-signal.js';

export async function serveStdio(settings: Settings): Promise<void> {
  // Stdout is the protocol's: a plugin's `console.log` would corrupt it.
  globalThis.console = new Console(process.stderr);
  const stopped = stopSignal();
  const app = await createApp(settings);
  await app.get(DueWork).start({ unattended: false });
  const connection = new StdioConnection(app.get(McpFactory), process.stdin, process.stdout);
  await Promise.race([connection.serve(), stopped]);
  app.get(Shutdown).begin();
  await Promise.all([connection.close(), app.get(DueWork).stop()]);
  await app.close();
}
