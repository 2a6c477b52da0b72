import { expect, it, onTestFinished, vi } from 'vitest';
import { CLASSIC, wire } from './wire.js';

it('returns to its first data on a reset, and stays the same console', async () => {
  // The site's times count back from the moment at which it is laid out.
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now());
  onTestFinished(() => clock.mockRestore());
  const { simulator, send } = await wire();
  const groups = `${CLASSIC}/rest/firewallgroup`;
  const first = {
    snapshot: simulator.snapshot().network,
    groups: (await send('GET', groups)).body,
  };
  await send('POST', groups, { name: 'Games', group_type: 'port-group', group_members: ['27015'] });
  expect(simulator.snapshot().network).not.toEqual(first.snapshot);
  simulator.faults.add({ status: 503 });

  simulator.reset();

  expect(simulator.requests).toEqual([]);
  expect(simulator.snapshot().network).toEqual(first.snapshot);
  expect((await send('GET', groups)).body).toEqual(first.groups);
});

it('takes another release and site on a reset, and keeps them on the next', async () => {
  const { simulator, send } = await wire({ profile: 9, secondWan: true, identity: 'home' });
  const started = await wire({ profile: 11, clients: 40, identity: 'home' });

  simulator.reset({ profile: 11, clients: 40 });
  simulator.reset();

  expect((await send('GET', `${CLASSIC}/stat/sysinfo`)).body.data[0].version).toMatch(/^11\./);
  for (const table of ['networkconf', 'user']) {
    const ids = (each) => each.state.network.site.rows(table).map(({ _id }) => _id);
    expect(ids(simulator)).toEqual(ids(started.simulator));
  }
});
