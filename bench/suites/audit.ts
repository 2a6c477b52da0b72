import { join } from 'node:path';
import { Child, MAIN } from '../child.js';
import { startConsole } from '../console.js';
import { ourEnv, startOurs } from '../contenders.js';
import { CONCURRENCY, timed } from '../measure.js';
import { printTable } from '../report.js';

/** The commands that read a whole log, on logs that real calls wrote. */
export async function audit(): Promise<void> {
  await using unifi = await startConsole({ clients: 200 });
  const rows = [];
  // The largest still fits one file.
  for (const entries of [1000, 10_000, 100_000]) {
    const env = ourEnv(unifi);
    {
      await using session = await startOurs('stdio', env);
      let left = entries;
      const worker = async (): Promise<void> => {
        while (left-- > 0) await session.call('list_clients', { limit: 1 + (left % 50) });
      };
      await Promise.all(Array.from({ length: CONCURRENCY }, worker));
    }
    const log = join(env.MCP_UNIFI_DATA_DIR!, 'audit.jsonl');
    const time = (...args: string[]): Promise<number> =>
      timed(() => new Child([MAIN, ...args], env).output());
    rows.push({
      Entries: entries,
      '`audit verify`': await time('audit', 'verify'),
      '`replay`': await time('replay', log),
    });
  }
  printTable('The audit log, in ms', rows);
}
