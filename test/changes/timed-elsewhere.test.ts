import { afterEach, expect, it, vi } from 'vitest';
import { Journal } from '../../src/changes/journal/journal.js';
import { callAsOperator } from '../../src/cli/local-app.js';
import { DueWork } from '../../src/store/due-work.js';
import { forwardsNamed, newForward } from './forwards.js';
import { sharedFolder } from './shared-folder.js';
import { HOUR, MINUTE, pass } from './timed-helpers.js';

afterEach(() => void vi.useRealTimers());

it("leaves another console's timed change to its server, and reports it if none comes", async () => {
  const start = sharedFolder();
  const [home, office] = [await start(), await start()];
  const { change_id } = await home.run('create_port_forward', newForward('T', { undo_at: '1h' }));
  await home.app.get(DueWork).stop();
  const journal = office.app.get(Journal);

  await pass(office, HOUR);
  expect(await journal.find(change_id)).toMatchObject({ ending: 'scheduled' });
  await pass(office, 2 * MINUTE);
  expect(await journal.overdue()).toMatchObject([
    { ending: 'blocked', ending_error: expect.stringContaining('another console') },
  ]);
  expect(office.simulator.requests.filter(({ write }) => write)).toEqual([]);
  expect(forwardsNamed(home, 'T')).toHaveLength(1);
  expect(await office.run('list_changes')).toEqual([]);

  expect((await office.call('keep_change', { change_id })).status).toBe(404);
  await callAsOperator(office.app, 'keep_change', { change_id });
  expect(await journal.overdue()).toEqual([]);
});
