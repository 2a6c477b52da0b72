import { median } from 'es-toolkit/math';
import { Child, MAIN } from '../child.js';
import { startConsole } from '../console.js';
import { type Contender, ourEnv, ours, PEERS, startOurs } from '../contenders.js';
import { medianTime } from '../measure.js';
import { printTable, times } from '../report.js';
import type { HttpSession } from '../sessions.js';

const RUNS = 9;

/** From starting the process to its first list of clients, over stdio. */
export async function startUp(): Promise<void> {
  await using unifi = await startConsole({ clients: 200 });
  const env = ourEnv(unifi);
  const contenders: Contender[] = [
    ...PEERS,
    { ...ours('stdio'), start: () => startOurs('stdio', env) },
    { ...ours('stdio'), name: 'mcp-unifi, stdio, new data folder' },
  ];
  const runs = contenders.map((contender) => ({ contender, taken: [] as number[] }));
  for (let round = 0; round < RUNS; round++) {
    for (const { contender, taken } of runs) {
      const [tool, args] = await contender.listClients(unifi);
      const start = performance.now();
      await using session = await contender.start(unifi);
      await session.call(tool, args);
      taken.push(performance.now() - start);
    }
  }
  const reference = median(runs[0]!.taken);
  printTable(
    'Start to first reply',
    runs.map(({ contender, taken }) => ({
      Server: contender.name,
      ms: median(taken),
      [`÷ ${PEERS[0].name}`]: times(median(taken) / reference),
    })),
  );
}

export async function commands(): Promise<void> {
  await using unifi = await startConsole({ clients: 2000 });
  await using session = (await startOurs('HTTP', ourEnv(unifi))) as HttpSession;
  const env = { MCP_UNIFI_AUTH_TOKEN: session.token };
  const time = (args: string[]): Promise<number> =>
    medianTime(RUNS, () => new Child(args, env).output());
  const bareNode = await time(['--eval', '']);
  const rows = [];
  for (const command of ['--help', 'status', 'call list_clients']) {
    const server = command === '--help' ? [] : ['--url', session.url];
    const ms = await time([MAIN, ...command.split(' '), ...server]);
    rows.push({ Command: `\`${command}\``, ms, '÷ an empty Node script': times(ms / bareNode) });
  }
  printTable('Commands', rows);
}
