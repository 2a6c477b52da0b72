import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { StartupError } from '../../src/common/errors.js';
import { Store } from '../../src/store/store.js';
import { Vault } from '../../src/store/vault.js';
import { noPostgres, POSTGRES } from '../support/postgres.js';
import {
  DATABASES,
  openStore,
  scratchDatabase,
  scratchFolder,
  scratchSettings,
  startProcess,
} from './fixtures.js';

const PROCESS = new URL('store-process.mjs', import.meta.url);
const SOON = { timeout: 30_000 };
const position = { chain: 'é😀', file_offset: 2 ** 40, line_digest: '007', head_hash: null };

function gate() {
  let open!: () => void;
  return { opened: new Promise<void>((resolve) => (open = resolve)), open };
}

describe.each(DATABASES)('the store on $title', ({ shared, skip }) => {
  beforeEach((context) => context.skip(skip));

  it('reads back text, large integers, nulls and counts after a restart', async () => {
    const settings = await scratchSettings(shared);
    const first = await Store.open(settings);
    await first.db.insertInto('audit_chains').values(position).execute();
    await first.onApplicationShutdown();

    const store = await openStore(settings);
    const chains = store.db.selectFrom('audit_chains');
    expect(store.shared).toBe(shared);
    expect(await chains.selectAll().execute()).toStrictEqual([{ ...position, head_ts: null }]);
    expect(await chains.select((eb) => eb.fn.countAll().as('n')).execute()).toEqual([{ n: 1 }]);
    await store.assertWritable();
  });

  it('rolls a failed transaction back and carries on', async () => {
    const { db } = await openStore(await scratchSettings(shared));
    const twice = db.transaction().execute(async (transaction) => {
      await transaction.insertInto('audit_chains').values(position).execute();
      await transaction.insertInto('audit_chains').values(position).execute();
    });
    await expect(twice).rejects.toThrow(/unique/i);
    expect(await db.selectFrom('audit_chains').selectAll().execute()).toEqual([]);
  });

  it('lets processes that start together migrate once, share a key and take turns', async () => {
    const settings = await scratchSettings(shared);
    const counter = join(scratchFolder(), 'counter');
    writeFileSync(counter, '0');
    const processes = [1, 2, 3].map(() => startProcess(PROCESS, { settings, counter }));

    expect(await Promise.all(processes.map(({ exited }) => exited))).toEqual([0, 0, 0]);
    expect(readFileSync(counter, 'utf8')).toBe('30');
    const vault = await Vault.load({ ...settings, secretKey: undefined });
    for (const { lines } of processes) expect(vault.open(lines[0]!)).toBe('from a process');
  });

  it('grants a lock in order of arrival, also after a failure', async () => {
    const { locks } = (await openStore(await scratchSettings(shared))).backend;
    const order: number[] = [];
    const turns = [0, 1, 2, 3].map((turn) =>
      locks.withLock('site/a:*', async () => {
        order.push(turn);
        if (turn === 1) throw new Error('failed');
      }),
    );
    const outcomes = (await Promise.allSettled(turns)).map(({ status }) => status);
    expect(order).toEqual([0, 1, 2, 3]);
    expect(outcomes).toEqual(['fulfilled', 'rejected', 'fulfilled', 'fulfilled']);
  });

  it('never runs work whose wait ran out', async () => {
    const { locks } = (await openStore(await scratchSettings(shared))).backend;
    const holder = gate();
    const work = vi.fn(async () => {});
    const held = locks.withLock('a', () => holder.opened);

    await expect(locks.withLock('a', work, 20)).rejects.toMatchObject({ kind: 'unavailable' });
    expect(await locks.ifFree('a', work)).toBe(false);
    holder.open();
    await held;
    await locks.withLock('a', async () => {});
    expect(work).not.toHaveBeenCalled();
  });

  it('frees the lock of a killed process', async () => {
    const settings = await scratchSettings(shared);
    const { locks } = (await openStore(settings)).backend;
    const { child, lines } = startProcess(PROCESS, { settings, hold: 'a' });
    await expect.poll(() => lines, SOON).toEqual(['holding']);

    expect(await locks.ifFree('a', async () => {})).toBe(false);
    expect(await locks.ifFree('b', async () => {})).toBe(true);
    await expect(locks.withLock('a', async () => {}, 50)).rejects.toThrow(/still holds 'a'/);
    child.kill('SIGKILL');
    expect(await locks.withLock('a', async () => 'mine')).toBe('mine');
  });
});

describe('the data folder', () => {
  it.skipIf(process.platform === 'win32')('is private to its user', async () => {
    const settings = await scratchSettings(false);
    await openStore(settings);
    await Vault.load({ ...settings, secretKey: undefined });
    const names = ['.', ...readdirSync(settings.dataDir)];
    expect(names).toEqual(expect.arrayContaining(['store.db', 'store.db-wal', 'secret.key']));
    expect(names.filter((name) => statSync(join(settings.dataDir, name)).mode & 0o077)).toEqual([]);
  });

  it('stops start-up when its database is damaged', async () => {
    const dataDir = scratchFolder();
    writeFileSync(join(dataDir, 'store.db'), 'not a database'.repeat(100));
    const opening = Store.open({ dataDir, databaseUrl: undefined });
    await expect(opening).rejects.toThrow(StartupError);
    await expect(opening).rejects.toThrow(/not a database.*MCP_UNIFI_DATA_DIR/);
  });
});

describe.skipIf(noPostgres)(`replicas on ${POSTGRES}`, () => {
  async function twoReplicas() {
    const database = await scratchDatabase();
    const open = () => openStore({ dataDir: scratchFolder(), databaseUrl: database.url });
    return { database, a: await open(), b: await open() };
  }

  it('tell the others, on that topic only', async () => {
    const { a, b } = await twoReplicas();
    const heard: unknown[] = [];
    a.backend.broadcast.subscribe('tokens', (message) => heard.push(['a', message]));
    b.backend.broadcast.subscribe('tokens', (message) => heard.push(['b', message]));
    await a.backend.broadcast.publish('cache', 'other');
    await a.backend.broadcast.publish('tokens', "it's revoked");
    await b.backend.broadcast.publish('tokens', 'reply');
    await expect.poll(() => heard.length, SOON).toBe(2);
    expect(heard.sort()).toEqual([
      ['a', 'reply'],
      ['b', "it's revoked"],
    ]);
  });

  it('fail clearly while the database is away, and recover', async () => {
    const { database, a, b } = await twoReplicas();
    const heard: unknown[] = [];
    b.backend.broadcast.subscribe('tokens', (message) => heard.push(message));

    await a.backend.locks.withLock('a', async (lost) => {
      await database.goAway();
      await expect.poll(() => lost.aborted, SOON).toBe(true);
    });
    const away = { kind: 'unavailable', message: expect.stringMatching(/cannot be reached/) };
    await expect(a.assertWritable()).rejects.toMatchObject(away);
    await expect(a.backend.locks.withLock('a', async () => {})).rejects.toMatchObject(away);

    await database.comeBack();
    // Once for the loss and once for the return.
    await expect.poll(() => heard, SOON).toEqual([undefined, undefined]);
    await a.assertWritable();
    await a.backend.broadcast.publish('tokens', 'back');
    await expect.poll(() => heard.at(-1), SOON).toBe('back');
  });

  it('do not start without the database, and do not show its password', async () => {
    const database = await scratchDatabase();
    await database.goAway();
    const url = Object.assign(new URL(database.url), { password: 'hunter22' });
    const error = await Store.open({ dataDir: scratchFolder(), databaseUrl: url.href }).catch(
      String,
    );
    expect(error).toContain('MCP_UNIFI_DATABASE_URL');
    expect(error).not.toContain('hunter22');
  });
});
