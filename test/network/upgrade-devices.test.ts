import { afterEach, expect, it, vi } from 'vitest';
import { leavesFirst } from '../../src/modules/network/devices/care/upgrade-order.js';
import { calls } from '../changes/set-calls.js';
import { entryOf, MINUTE, pass } from '../changes/timed-helpers.js';
import { useResetServer } from '../support/reset-server.js';

const start = useResetServer();
afterEach(() => void vi.useRealTimers());

async function withUpdates(...names: string[]) {
  const server = await start({ tokens: { barred: 'network|!network/upgrade_device' } });
  const devices = server.simulator.state.network.site.rows('device');
  const device = (name) => devices.find((each) => each.name === name)!;
  for (const each of devices) each.upgradable = false;
  for (const name of names)
    Object.assign(device(name), { upgradable: true, upgrade_to_firmware: '9.9.9' });
  const sent = () =>
    server.simulator.requests
      .filter(({ write }) => write)
      .map(({ body }: any) => devices.find(({ mac }) => mac === body.mac)?.name);
  /** The console takes the command, and the device shows nothing of it yet. */
  const slow = () =>
    server.simulator.faults.add({
      write: true,
      status: 200,
      body: { meta: { rc: 'ok' }, data: [] },
    });
  return { server, device, sent, slow };
}

const statesOf = ({ stages }) => stages.map(({ state }) => state);

it('upgrades leaves first and the gateway last, after one confirmation', async () => {
  const { server, device, sent } = await withUpdates(
    'Gateway',
    'Core Switch',
    'Workshop AP',
    'Studio AP',
  );
  device('Studio AP').state = 0;
  const { body } = await server.call('upgrade_devices');
  expect(body.impact.warnings).toContain("'Studio AP' is offline, and is left out.");
  expect([body.undoable, sent()]).toEqual([false, []]);
  const result = await server.run('confirm_destructive_action', { token: body.token });
  expect(statesOf(result)).toEqual(['applied', 'applied', 'applied']);
  expect(sent()).toEqual(['Workshop AP', 'Core Switch', 'Gateway']);
});

it('waits until a device is connected with new firmware, and stops at one that stays away', async () => {
  const { server, device, sent, slow } = await withUpdates('Gateway', 'Core Switch', 'Workshop AP');
  slow();
  const result = await server.run('upgrade_devices');
  expect(result).toMatchObject({
    status: 'applying',
    next: expect.stringContaining('list_changes'),
  });
  for (const now of [{ state: 1 }, { state: 4 }, { state: 5, version: '9.9.9' }]) {
    Object.assign(device('Workshop AP'), now);
    await pass(server, MINUTE);
    expect(sent()).toEqual(['Workshop AP']);
  }
  const second = await server.run('upgrade_devices', { devices: ['Gateway'] }).catch(String);
  expect(second).toContain('still at work on this site');
  device('Workshop AP').state = 1;
  await pass(server, MINUTE);
  expect(statesOf(await entryOf(server, result))).toEqual(['applied', 'waiting', 'pending']);

  device('Core Switch').state = 0;
  await pass(server, 16 * MINUTE);
  const entry = await entryOf(server, result);
  expect(entry).toMatchObject({
    status: 'partial',
    error: expect.stringContaining("'Core Switch' is offline"),
  });
  expect(statesOf(entry)).toEqual(['applied', 'unverified', 'not_started']);
  expect(sent()).toEqual(['Workshop AP', 'Core Switch']);
});

it('outlasts a console that drops the reply and is away while its gateway restarts', async () => {
  const { server, sent } = await withUpdates('Gateway');
  const { faults } = server.simulator;
  faults.add({ write: true, dropConnection: true });
  const { token } = (await server.call('upgrade_devices')).body;
  let away = () => {};
  const strike = faults.strike.bind(faults);
  const spy = vi.spyOn(faults, 'strike').mockImplementation((request) => {
    const fault = strike(request);
    if (request.write) away = faults.add({ write: false, html: true });
    return fault;
  });
  const result = await server.run('confirm_destructive_action', { token });
  spy.mockRestore();
  await pass(server, 20 * MINUTE);
  expect(statesOf(await entryOf(server, result))).toEqual(['waiting']);
  away();
  await pass(server, MINUTE);
  expect(await entryOf(server, result)).toMatchObject({ status: 'applied' });
  expect(sent()).toEqual(['Gateway']);
});

it.each<{ site: string; links: Record<string, object>; order: string }>([
  {
    site: 'a mesh of two hops',
    links: {
      a: { uplink: { uplink_mac: 'gw' } },
      b: { uplink: { type: 'wireless', uplink_mac: 'a' } },
      c: { uplink: { type: 'wireless' }, last_uplink: { uplink_mac: 'b' } },
    },
    order: 'c b a gw',
  },
  {
    site: 'a device with no known uplink',
    links: { a: { uplink: { uplink_mac: 'gw' } }, b: { uplink: { uplink_mac: 'a' } }, c: {} },
    order: 'b c a gw',
  },
  {
    site: 'an internet link through a switch',
    links: {
      gw: { uplink: { uplink_mac: 'b' } },
      a: { uplink: { uplink_mac: 'gw' } },
      b: { uplink: { uplink_mac: 'a' } },
    },
    order: 'b a gw',
  },
  {
    site: 'a loop',
    links: {
      a: { uplink: { uplink_mac: 'b' } },
      b: { uplink: { uplink_mac: 'a' } },
      c: { uplink: { uplink_mac: 'a' } },
    },
    order: 'c a b gw',
  },
])('orders a site with $site', ({ links, order }) => {
  const all = Object.entries({ gw: {}, ...links }).map(([mac, link]) => ({
    mac,
    type: mac === 'gw' ? 'ugw' : 'uap',
    ...link,
  }));
  expect(leavesFirst(all, all).map(({ mac }) => mac)).toEqual(order.split(' '));
});

it('passes over a device that is isolated, or has updated itself before its turn', async () => {
  const { server, device, sent } = await withUpdates('Gateway', 'Workshop AP', 'Studio AP');
  device('Studio AP').state = 11;
  const { body } = await server.call('upgrade_devices');
  expect(body.impact.warnings).toContain("'Studio AP' is isolated, and is left out.");
  Object.assign(device('Workshop AP'), { upgradable: false, version: '9.9.9' });
  const result = await server.run('confirm_destructive_action', { token: body.token });
  expect([statesOf(result), sent()]).toEqual([['unchanged', 'applied'], ['Gateway']]);
});

it('does not restart a switch while a device behind it writes its firmware', async () => {
  const { server, device, sent } = await withUpdates('Core Switch');
  const { token } = (await server.call('upgrade_devices')).body;
  device('Workshop AP').state = 4;
  const { body } = await server.call('confirm_destructive_action', { token });
  expect(body.error).toContain("A device behind 'Core Switch' is upgrading");
  expect(sent()).toEqual([]);
});

it('is refused in a set, with undo_at, and to a client denied upgrade_device', async () => {
  const { server, sent } = await withUpdates('Workshop AP');
  expect((await server.call('apply_changes', calls(['upgrade_devices', {}]))).body.error).toContain(
    'cannot be part of a set',
  );
  expect((await server.call('upgrade_devices', { undo_at: '1h' })).body.error).toContain(
    'cannot be undone',
  );
  expect((await server.call('upgrade_devices', {}, { as: 'barred' })).status).toBe(403);
  expect(sent()).toEqual([]);
});
