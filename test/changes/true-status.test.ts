import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { LOCAL_OPERATOR } from '../../src/auth/local-operator.js';
import { Journal } from '../../src/changes/journal/journal.js';
import { RolloutJournal } from '../../src/changes/rollouts/rollout-journal.js';
import { DueWork } from '../../src/store/due-work.js';
import { Locks } from '../../src/store/locks.js';
import { startTestServer } from '../../src/testing/index.js';
import { Dispatcher } from '../../src/tools/dispatch/dispatcher.js';
import { ConsoleRegistry } from '../../src/unifi/console-registry.js';
import { eventually } from '../support/eventually.js';
import { hold } from '../support/hold.js';
import { createDatabase, noPostgres, POSTGRES } from '../support/postgres.js';
import { useResetServer } from '../support/reset-server.js';
import { forwardsNamed, newForward } from './forwards.js';
import { recordsOf, STANDARD, writesOf } from './rollout-helpers.js';
import { entryOf, HOUR, MINUTE, pass, setClock } from './timed-helpers.js';

const TWO_SITES = {
  simulator: { sites: ['north'] },
  env: { UNIFI_SITE: '*' },
  tokens: { denied: '*|!network/list_wlans' },
};
const HOME = { controller: 'default/default' };

const start = useResetServer();
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

const failNextFinish = (server) =>
  vi.spyOn(server.app.get(Journal), 'finish').mockRejectedValueOnce(new Error('disk I/O error'));

it('keeps a change in force, and undoable, if the console ignored its undo', async () => {
  const server = await start(TWO_SITES);
  const made = await server.run('create_port_forward', newForward('Kept', HOME));
  const { change_id } = made;
  server.simulator.faults.add({ write: true, times: 1, status: 200, body: { data: [] } });
  const { body } = await server.call('undo_change', { change_id });
  expect(body.error).toContain('kept the record');
  expect(body.undone).toBe(false);
  expect(await entryOf(server, made)).toMatchObject({ status: 'applied' });

  await server.run('undo_change', { change_id });
  expect(forwardsNamed(server, 'Kept')).toEqual([]);
  expect(await entryOf(server, made)).toMatchObject({ status: 'undone' });
});

it.for([
  ['keeps the new value', '2223', 'applied'],
  ['stores a third value', '2224', 'undone'],
])('if the console %s in place of the old (%s), an edit is %s', async ([, fwd_port, status]) => {
  const server = await start(TWO_SITES);
  await server.run('create_port_forward', newForward('Edited', HOME));
  const edit = { ...HOME, forward_id: 'Edited', updates: { fwd_port: '2223' } };
  const made = await server.run('update_port_forward', edit);
  server.simulator.faults.add({ write: true, alterFields: { fwd_port } });
  const { body } = await server.call('undo_change', { change_id: made.change_id });
  expect(body).toMatchObject({ undone: status === 'undone' });
  expect(body.error).toContain('another value');
  expect(await entryOf(server, made)).toMatchObject({ status });
});

it('finishes an undo of which the console ignored one field', async () => {
  const server = await start(TWO_SITES);
  await server.run('create_port_forward', newForward('Half', { ...HOME, dst_port: '7100' }));
  const edit = { ...HOME, forward_id: 'Half', updates: { fwd_port: '2223', dst_port: '7101' } };
  const made = await server.run('update_port_forward', edit);
  const { change_id } = made;
  server.simulator.faults.add({ write: true, times: 1, alterFields: { fwd_port: '2223' } });
  expect((await server.call('undo_change', { change_id })).body.undone).toBe(false);

  await server.run('undo_change', { change_id });
  expect(forwardsNamed(server, 'Half')).toMatchObject([{ fwd_port: '2222', dst_port: '7100' }]);
  expect(await entryOf(server, made)).toMatchObject({ status: 'undone' });
});

describe('a change that is undone while its process has lost the lock', () => {
  /** Stops the change at `at`, and undoes it as a process that holds the lock would. */
  const undoMeanwhile = async (
    server,
    at: { reached: () => void; goOn: () => void },
    { undo = (change_id) => server.run('undo_change', { change_id }), args = {} } = {},
  ) => {
    const withoutLock = (_name, work) => work(new AbortController().signal);
    vi.spyOn(server.app.get(Locks), 'withLock').mockImplementationOnce(withoutLock);
    const making = server.run('apply_changes', { ...STANDARD, ...HOME, ...args });
    await eventually(at.reached);
    const [entry] = await server.run('list_changes');
    expect(entry.status).toBe('interrupted');
    await undo(entry.change_id);
    at.goOn();
    return making;
  };
  const pauseAt = (object, method: string, isTheOne: (...request) => boolean) => {
    const original = object[method].bind(object);
    let goOn!: () => void;
    const promise = new Promise<void>((resolve) => (goOn = resolve));
    let isReached = false;
    vi.spyOn(object as Record<string, (...request) => unknown>, method).mockImplementation(
      async (...request) => {
        if (!isReached && (isReached = isTheOne(...request))) await promise;
        return original(...request);
      },
    );
    return { reached: () => expect(isReached).toBe(true), goOn };
  };

  it('stays undone when that process reports it', async () => {
    const server = await start(TWO_SITES);
    const made = await undoMeanwhile(
      server,
      pauseAt(server.app.get(Journal), 'finish', () => true),
    );
    expect(recordsOf(server.simulator)).toEqual([0, 0]);
    expect(await entryOf(server, made)).toMatchObject({ status: 'undone' });
    expect(made.journal_note).toContain('has undone');
  });

  const pauseAtSecondWrite = (server) => {
    const writer = server.app.get(ConsoleRegistry).writer(HOME.controller);
    return pauseAt(writer, 'send', (_app, _path, { body }) => body?.name === 'Standard');
  };

  it.for(['its end', 'an undo'])('still ends if a write lands after %s', async (first) => {
    const server = await start(TWO_SITES);
    const made = await undoMeanwhile(server, pauseAtSecondWrite(server), {
      args: { undo_at: '1h' },
      undo: first === 'its end' ? () => pass(server, HOUR) : undefined,
    });
    expect(made.journal_note).toContain('A step landed after that');
    await pass(server, HOUR);
    expect(recordsOf(server.simulator)).toEqual([0, 0]);
    expect(await entryOf(server, made)).toMatchObject({ status: 'undone', ending: 'ended' });
  });

  it('still ends if a write lands, and is reported, while its end runs', async () => {
    const server = await start(TWO_SITES);
    const endFinishes = pauseAt(server.app.get(Journal), 'finish', () => true);
    let ending;
    const made = await undoMeanwhile(server, pauseAtSecondWrite(server), {
      args: { undo_at: '1h' },
      undo: () => {
        ending = pass(server, HOUR);
        return eventually(endFinishes.reached);
      },
    });
    endFinishes.goOn();
    await ending;
    await pass(server, MINUTE);
    expect(recordsOf(server.simulator)).toEqual([0, 0]);
    expect(await entryOf(server, made)).toMatchObject({ status: 'undone', ending: 'ended' });
  });

  it('is partial, and can be undone again, if a write lands after the undo', async () => {
    const server = await start(TWO_SITES);
    const made = await undoMeanwhile(server, pauseAtSecondWrite(server));
    expect(recordsOf(server.simulator)).toEqual([1, 0]);
    expect(await entryOf(server, made)).toMatchObject({ status: 'partial' });
    await server.run('undo_change', { change_id: made.change_id });
    expect(recordsOf(server.simulator)).toEqual([0, 0]);
  });
});

it('lists a rollout as undone if every site was undone before it finished', async () => {
  const server = await start(TWO_SITES);
  const journal = server.app.get(Journal);
  const finish = journal.finish.bind(journal);
  vi.spyOn(journal, 'finish').mockImplementation(async (id, ...rest) => {
    for (const { change_id } of await server.app.get(RolloutJournal).parts(id))
      await server.run('undo_change', { change_id });
    return finish(id, ...rest);
  });
  const made = await server.run('apply_changes', { ...STANDARD, controllers: ['*'] });
  expect(recordsOf(server.simulator)).toEqual([0, 0]);
  expect(await entryOf(server, made)).toMatchObject({ status: 'undone' });
});

it('lists a change whose outcome was not stored as interrupted, and undoes it', async () => {
  const server = await start(TWO_SITES);
  failNextFinish(server);
  const made = await server.run('create_port_forward', newForward('Unnoted', HOME));
  expect(made.journal_note).toContain('will list as interrupted');
  expect(await entryOf(server, made)).toMatchObject({ status: 'interrupted' });
  await server.run('undo_change', { change_id: made.change_id });
  expect(forwardsNamed(server, 'Unnoted')).toEqual([]);
});

describe('a timed change still ends', () => {
  const makeTimed = (server) =>
    server.run('create_port_forward', newForward('Timed', { ...HOME, undo_at: '1h' }));

  it('if the outcome of its end was not stored', async () => {
    const server = await start(TWO_SITES);
    const made = await makeTimed(server);
    failNextFinish(server);
    await pass(server, HOUR);
    // The next try waits for a write that may still be on its way.
    await entryOf(server, made);
    await pass(server, MINUTE);
    expect(await entryOf(server, made)).toMatchObject({ status: 'undone', ending: 'ended' });
    expect(writesOf(server.simulator).map(({ method }) => method)).toEqual(['POST', 'DELETE']);
  });

  it('if the clock is set back while its end waits for the lock', async () => {
    const server = await start(TWO_SITES);
    await makeTimed(server);
    const locks = server.app.get(Locks);
    const withLock = locks.withLock.bind(locks);
    vi.spyOn(locks, 'withLock').mockImplementationOnce((...request) => {
      setClock(Date.now() - MINUTE);
      return withLock(...request);
    });
    await pass(server, HOUR);
    expect(forwardsNamed(server, 'Timed')).toHaveLength(1);
    await pass(server, 2 * MINUTE);
    expect(forwardsNamed(server, 'Timed')).toEqual([]);
  });
});

it('leaves the notice of a failed end to the server, if stdio has no webhook', async () => {
  const server = await start(TWO_SITES);
  const dueWork = server.app.get(DueWork);
  dueWork.runsUnattended = false;
  onTestFinished(() => void (dueWork.runsUnattended = true));
  const made = await server.run('create_port_forward', newForward('T', { ...HOME, undo_at: '1h' }));
  forwardsNamed(server, 'T')[0].fwd_port = '2223';
  await pass(server, HOUR);
  await pass(server, MINUTE);
  const notices = async () => [...(await dueWork.scheduled('ending notice')).keys()];
  await pass(server, 48 * HOUR);
  expect(await notices()).toEqual([made.change_id]);

  // Once the change has ended, no server may ever come for it.
  forwardsNamed(server, 'T')[0].fwd_port = '2222';
  await pass(server, HOUR);
  await pass(server, 23 * HOUR);
  expect(await notices()).toEqual([made.change_id]);
  await pass(server, 2 * HOUR);
  expect(await notices()).toEqual([]);
});

it("does not name, in another's change, the records that the reader is denied", async () => {
  const server = await start(TWO_SITES);
  const rename = { ...HOME, network_id: 'IoT', updates: { name: 'Things' } };
  const { impact } = await server.run('update_vlan', { ...rename, dry_run: true });
  const wlan = { type: 'wlan', name: 'Harbour IoT', id: expect.any(String) };
  expect(impact.references).toContainEqual(wlan);
  const made = await server.run('update_vlan', rename);
  expect((await entryOf(server, made)).impact).toEqual(impact);

  const shown = await entryOf(server, made, 'denied');
  expect(JSON.stringify(shown)).not.toContain(wlan.name);
  expect(shown.impact.references).toHaveLength(impact.references.length - 1);
  expect(shown.impact.warnings).toContain(
    'This affects 1 record that you may not list (list_wlans).',
  );
});

it('begins no rollout whose call was cancelled while its sites were planned', async () => {
  const server = await start(TWO_SITES);
  const answer = hold(server.simulator, { path: 'rest/portforward' });
  const abort = new AbortController();
  const args = { changes: STANDARD.changes.slice(0, 1), controllers: ['*'] };
  const call = { caller: LOCAL_OPERATOR, tool: 'apply_changes', args, abort };
  const reply = server.app.get(Dispatcher).call(call);
  await eventually(() => {
    const reads = server.simulator.requests.filter(({ path }) => path.endsWith('rest/portforward'));
    expect(reads).toHaveLength(2);
  });
  abort.abort();
  answer();
  expect((await reply).text).toContain('cancelled; nothing was changed');
  await server.app.get(DueWork).runDue();
  expect(writesOf(server.simulator)).toEqual([]);
});

describe.skipIf(noPostgres)(`on ${POSTGRES}`, () => {
  it('marks a rollout undone when its last two sites end at once', async () => {
    const database = await createDatabase();
    const env = {
      ...TWO_SITES.env,
      MCP_UNIFI_DATABASE_URL: database.url,
      MCP_UNIFI_SECRET_KEY: 'k'.repeat(64),
    };
    const server = await startTestServer({ ...TWO_SITES, env });
    onTestFinished(() => server.close().then(() => database.drop()));
    const { sites, ...made } = await server.run('apply_changes', {
      ...STANDARD,
      controllers: ['*'],
    });

    // Each transaction has marked its own site, and neither has committed.
    const rollouts = server.app.get(RolloutJournal);
    const noteUndone = rollouts.noteUndone.bind(rollouts);
    const waiting: (() => void)[] = [];
    vi.spyOn(rollouts, 'noteUndone').mockImplementation(async (...request) => {
      await new Promise<void>((resolve) => {
        if (waiting.push(resolve) === 2) waiting.forEach((goOn) => goOn());
      });
      await noteUndone(...request);
    });
    await Promise.all(sites.map(({ change_id }) => server.run('undo_change', { change_id })));
    expect(await entryOf(server, made)).toMatchObject({ status: 'undone' });
  });
});
