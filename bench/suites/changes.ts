import { median } from 'es-toolkit/math';
import { startConsole } from '../console.js';
import { INTERFACES, ourEnv, startOurs } from '../contenders.js';
import { timed } from '../measure.js';
import { printTable } from '../report.js';
import type { Session } from '../sessions.js';

const WRITES = 10;

/** A write with its journal, verification and synced audit entry; its undo; and a restore. */
export async function changes(): Promise<void> {
  const rows = [];
  for (const [clients, delayMs] of [
    [200, 0],
    [2000, 0],
    [20_000, 0],
    [200, 50],
  ] as const) {
    for (const via of INTERFACES) {
      await using unifi = await startConsole({ clients, delayMs });
      await using session = await startOurs(via, ourEnv(unifi));
      rows.push({ Clients: clients, Delay: delayMs, Via: via, ...(await timeChanges(session)) });
    }
  }
  printTable('Changes, in ms', rows);
}

async function timeChanges(session: Session): Promise<Record<string, number>> {
  const run = async (tool: string, args: object): Promise<any> => {
    const reply = await session.json(tool, args);
    return reply.token ? session.json('confirm_destructive_action', { token: reply.token }) : reply;
  };
  const backup_json = JSON.stringify(await session.json('backup_config'));
  const ids: string[] = [];
  const writes: number[] = [];
  for (let vlan_id = 100; vlan_id <= 100 + WRITES; vlan_id++) {
    const vlan = { name: `Bench ${vlan_id}`, vlan_id, subnet: `10.${vlan_id}.0.0/24` };
    writes.push(await timed(async () => ids.push((await run('create_vlan', vlan)).change_id)));
  }
  return {
    '`create_vlan`': median(writes),
    Undo: await timed(() => run('undo_change', { change_id: ids.at(-1) })),
    [`Restore that removes ${WRITES} VLANs`]: await timed(() =>
      run('restore_config', { backup_json }),
    ),
  };
}
