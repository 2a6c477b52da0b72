// Opens the store as another process or replica would, and does one job under a lock.
import { readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Store } from '../../dist/store/store.js';
import { Vault } from '../../dist/store/vault.js';

const { settings, counter, hold } = JSON.parse(process.argv[2]);
const [store, vault] = await Promise.all([Store.open(settings), Vault.load(settings)]);
const { locks } = store.backend;

if (hold) {
  await locks.withLock(hold, async () => {
    console.log('holding');
    await sleep(60_000);
  });
}
for (let turn = 0; turn < 10; turn += 1) {
  await locks.withLock('counter', async () => {
    const count = Number(readFileSync(counter, 'utf8'));
    await sleep(2);
    writeFileSync(counter, String(count + 1));
  });
}
console.log(vault.seal('from a process'));
await store.onApplicationShutdown();
