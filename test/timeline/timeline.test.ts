import { beforeEach, describe, expect, it } from 'vitest';
import { KEY_ONLY, useUncachedServer } from '../support/server.js';

const MINUTE = 60_000;
/** A night ten days ago, which the simulator's own history does not reach. */
const DUSK = Math.floor(Date.now() / MINUTE) * MINUTE - 14_400 * MINUTE;
const at = (minutes: number) => DUSK + minutes * MINUTE;
const iso = (minutes: number) => new Date(at(minutes)).toISOString();
const NIGHT = { from: iso(0), to: iso(480) };

const server = useUncachedServer({
  simulator: { sites: ['branch'] },
  env: { UNIFI_SITE: '*' },
  tokens: {
    doors: 'access',
    refusals: 'access/list_failed_access_attempts',
    unseeing: '*|!protect/get_event_thumbnail|!access/get_door_picture',
    motionless: 'protect|!protect/list_motion_events',
    branch: 'network@default/branch',
  },
});
beforeEach(() => server.simulator.reset());

const state = () => server.simulator.state;
const camera = (name: string) => state().protect.cameras.find((each) => each.name === name)!;
const film = (name: string, minutes: number, fields = {}) =>
  state().protect.raise({
    camera: camera(name).id,
    start: at(minutes),
    end: at(minutes) + 9000,
    ...fields,
  });
const badge = (minutes: number, more = {}) =>
  state().access.activity.badge({
    door: 'Front Door',
    person: 'Maya Okafor',
    at: at(minutes),
    ...more,
  });
function log(minutes: number, fields: object) {
  const { site } = state().network;
  site.rows('system-log').push({ id: site.newId(), timestamp: at(minutes), ...fields });
}
const move = (minutes: number, name: string, joins: boolean) =>
  log(minutes, {
    key: joins ? 'CLIENT_CONNECTED_WIRELESS_2' : 'CLIENT_DISCONNECTED_WIRELESS_2',
    message_raw: `{CLIENT} ${joins ? 'joined' : 'left'} Staff.`,
    parameters: { CLIENT: { id: `mac of ${name}`, name } },
  });

async function timeline(args = {}, as = 'admin') {
  const { ok, body } = await server.call('get_timeline', { ...NIGHT, ...args }, { as });
  expect(ok, JSON.stringify(body)).toBe(true);
  return body;
}
const texts = ({ result }) => result.map(({ text }) => text);

describe('get_timeline', () => {
  it('puts every module in one order, and a console-wide one once', async () => {
    badge(-1);
    badge(100);
    film('Driveway', 90, { type: 'smartDetectZone', smartDetectTypes: ['person'] });
    move(101, "Maya's phone", true);
    log(200, { severity: 'HIGH', status: 'NEW', message_raw: 'WAN1 is down.' });
    film('Driveway', 480.5);
    const reply = await timeline();
    expect(
      reply.result.map(({ time, module, kind, text }) => [Date.parse(time), module, kind, text]),
    ).toEqual([
      [at(200), 'network', 'alarm', 'WAN1 is down.'],
      [at(101), 'network', 'wifi', "Maya's phone joined Staff."],
      [at(100), 'access', 'door', 'Maya Okafor was granted entry at Front Door (NFC).'],
      [at(90), 'protect', 'camera', 'Driveway detected: person.'],
    ]);
    expect(reply.result[0].time).toMatch(/[+-]\d\d:\d\d$/);
    expect(reply).toMatchObject({ next_cursor: null });
    expect(reply).not.toHaveProperty('gaps');
    expect(texts(await timeline({ search: 'maya' }))).toHaveLength(2);
    expect(texts(await timeline({ where: 'kind=alarm' }))).toEqual(['WAN1 is down.']);
    expect((await server.call('get_timeline', { where: 'knd=door' })).body.error).toContain('kind');
    const yesterday = await timeline({ from: 'yesterday', to: 'yesterday', limit: 1000 });
    expect(Date.parse(yesterday.to) - Date.parse(yesterday.from)).toBeGreaterThan(22 * 60 * MINUTE);
    expect(yesterday.result.length).toBeGreaterThan(10);
  });

  it('shows a change that ran, to those who may see it, and no preview', async () => {
    const args = { controller: 'default/default', name: 'Timed', members: ['10.9.0.1'] };
    const group = { ...args, group_type: 'address-group' };
    await server.run('create_firewall_group', { ...group, dry_run: true });
    const { change_id } = await server.run('create_firewall_group', group);
    const recent = { from: undefined, to: undefined, search: change_id };
    expect((await timeline(recent)).result).toMatchObject([
      { module: 'network', kind: 'change', change_id, text: expect.stringMatching(/Timed.*admin/) },
    ]);
    expect((await timeline(recent, 'branch')).result).toEqual([]);
  });

  it('asks no source and names no module outside the scope', async () => {
    badge(10);
    badge(20, { granted: false });
    film('Driveway', 30);
    film('Front Doorbell', 40, { type: 'ring' });
    move(50, 'Laptop', true);
    const before = server.simulator.requests.length;
    const doors = await timeline({}, 'doors');
    expect(texts(doors)).toHaveLength(2);
    expect(JSON.stringify(doors)).not.toMatch(/protect|network|camera|list_events/);
    const paths = server.simulator.requests.slice(before).map(({ path }) => path);
    expect(paths.filter((path) => /system-log|protect.*events/.test(path))).toEqual([]);

    expect(texts(await timeline({}, 'refusals'))).toEqual([expect.stringContaining('denied')]);
    expect(texts(await timeline({}, 'motionless'))).toEqual(['Front Doorbell rang.']);
    expect(texts(await timeline({}, 'branch'))).toEqual([]);
    const elsewhere = { controller: 'default/default' };
    expect((await server.call('get_timeline', elsewhere, { as: 'branch' })).status).toBe(404);
  });

  it('redacts before it searches', async () => {
    log(5, { message_raw: 'Set password=hunter2secret' });
    expect(texts(await timeline())).toEqual(['Set password=[REDACTED]']);
    expect(texts(await timeline({ search: 'hunter2' }))).toEqual([]);
  });

  it('names a source that fails, and fails if none answers', async () => {
    badge(10);
    server.simulator.faults.add({ path: '/protect/api/events', status: 400 });
    const reply = await timeline();
    expect(reply).toMatchObject({ complete: false, gaps: [{ source: 'list_camera_events' }] });
    expect(reply.sources).not.toContain('list_camera_events');
    expect(reply.note).toBeUndefined();
    expect(texts(reply)).toHaveLength(1);
    server.simulator.faults.add({ path: '/system/logs', status: 400 });
    expect((await server.call('get_timeline', NIGHT, { as: 'refusals' })).ok).toBe(false);
  });

  it('reads its sources side by side', async () => {
    let resolve;
    const until = new Promise((release) => (resolve = release));
    const logs = [/system-log\/all/, /protect\/api\/events/, /system\/logs/];
    for (const path of logs) server.simulator.faults.add({ path, until });
    const before = server.simulator.requests.length;
    const reply = timeline();
    const isAsked = (log) => server.simulator.requests.slice(before).some((r) => log.test(r.path));
    await expect.poll(() => logs.every(isAsked), { timeout: 10_000 }).toBe(true);
    resolve();
    await reply;
  });

  it('fits a night of reconnects into 6 KB, and keeps a later arrival apart', async () => {
    for (let phone = 0; phone < 12; phone++) {
      for (let minute = phone; minute < 440; minute += 40) {
        move(minute, `Phone ${phone}`, true);
        move(minute + 39, `Phone ${phone}`, false);
      }
    }
    move(10, 'Laptop', false);
    move(250, 'Laptop', true);
    for (let minute = 0; minute < 60; minute += 2) film('Back Yard', minute);
    badge(249, { captured: true });
    const reply = await timeline();
    expect(JSON.stringify(reply).length).toBeLessThan(6000);
    expect(reply.next_cursor).toBeNull();
    expect(texts(reply).filter((text) => text.startsWith('Laptop'))).toHaveLength(2);
    const folded = reply.result.find(({ text }) => text === 'Phone 0 joined Staff.');
    expect(folded).toMatchObject({ count: 22, last: 'Phone 0 left Staff.' });
    expect([folded.time, folded.until].map(Date.parse)).toEqual([at(0), at(439)]);
  });

  it('pages through long logs, with few requests for a page', async () => {
    for (let n = 0; n < 450; n++) {
      log(n, { message_raw: `Entry ${n}.` });
      badge(n);
      film('Driveway', n, { type: 'smartDetectZone', smartDetectTypes: [`object${n}`] });
    }
    const before = server.simulator.requests.length;
    const first = await timeline();
    expect(server.simulator.requests.length - before).toBeLessThan(25);
    expect(JSON.stringify(first).length).toBeLessThan(12_000);
    const times = first.result.map(({ time }) => Date.parse(time));
    for (let cursor = first.next_cursor; cursor;) {
      const page = await timeline({ cursor, limit: 500 });
      times.push(...page.result.map(({ time }) => Date.parse(time)));
      cursor = page.next_cursor;
    }
    expect(times).toEqual(Array.from({ length: 1350 }, (_, n) => at(449 - Math.floor(n / 3))));
    const stray = await server.call('get_timeline', { cursor: first.next_cursor, search: 'x' });
    expect(stray.body.error).toContain('cursor');
  });
});

describe("a camera event's picture", () => {
  it('is its own thumbnail, for a caller who may fetch that', async () => {
    const { id } = film('Driveway', 10);
    const pictures = async (as?: string) =>
      (await timeline({ search: 'Driveway' }, as)).result.map(({ picture }) => picture);
    expect(await pictures()).toEqual([
      { tool: 'get_event_thumbnail', arguments: { event_id: id, controller: expect.any(String) } },
    ]);
    expect(await pictures('unseeing')).toEqual([undefined]);
  });
});

describe("a door event's picture", () => {
  const pictures = async (as?: string) =>
    (await timeline({ search: 'entry' }, as)).result.map(({ picture }) => picture);
  async function expectJpeg({ tool, arguments: args }) {
    const { body } = await server.call(tool, args);
    expect([...Buffer.from(body).subarray(0, 2)]).toEqual([0xff, 0xd8]);
  }

  it("is the door's own capture", async () => {
    badge(10, { captured: true });
    const [picture] = await pictures('doors');
    expect(picture.tool).toBe('get_door_picture');
    await expectJpeg(picture);
    expect(await pictures('unseeing')).toEqual([undefined]);
    const unknown = await server.call(picture.tool, { ...picture.arguments, capture_id: 'none' });
    expect(unknown.status).toBe(404);
  });

  it('is else the nearest event of the camera that the log ties to the door', async () => {
    const named = film('Driveway', -0.1);
    badge(0, { filmed: { camera: named.camera, event: named.id } });
    film('Driveway', 99.2);
    const nearest = film('Driveway', 100.3);
    film('Driveway', 100.1, { end: null });
    film('Front Doorbell', 100);
    badge(100);
    badge(100.2, { door: 'Server Room' });
    film('Driveway', 202);
    badge(200);
    const found = await pictures();
    expect(found.map((each) => each?.arguments.event_id)).toEqual([
      undefined,
      undefined,
      nearest.id,
      named.id,
    ]);
    await expectJpeg(found[2]);
    for (const as of ['doors', 'unseeing'])
      expect((await pictures(as)).filter(Boolean)).toEqual([]);
  });

  it("may be from a camera with the MAC of the door's reader", async () => {
    const reader = state().access.devices.find(({ name }) => name === 'Front Door Reader')!;
    camera('Back Yard').mac = reader.id.toUpperCase();
    const { id } = film('Back Yard', 10.1);
    badge(10);
    expect(await pictures()).toMatchObject([{ arguments: { event_id: id } }]);
  });
});

describe('on Network 9, without a login', () => {
  const old = useUncachedServer({ simulator: { profile: 9 }, env: KEY_ONLY });

  it('names clients, and says that Protect covers only a part', async () => {
    old.simulator.faults.add({ path: 'system-log/', status: 404 });
    const reply = await old.run('get_timeline', {});
    const arrivals = reply.result.filter(({ kind }) => kind === 'wifi');
    expect(arrivals.length).toBeGreaterThan(0);
    expect(JSON.stringify(arrivals)).not.toContain('User[');
    expect(reply.gaps).toMatchObject([
      { source: 'list_camera_events', problem: expect.stringContaining('Covered: since') },
    ]);
  });
});

// Last, since it starts the history of the configuration.
it('says when the time of a change made elsewhere is only an upper bound', async () => {
  const note = () => server.run('list_config_history', { controller: 'default/default' });
  const { noted_at } = await note();
  state().network.site.find('wlanconf', 'Harbour IoT', 'name')!.hide_ssid = true;
  await note();
  const { result } = await server.run('get_timeline', { search: 'elsewhere' });
  expect(result).toMatchObject([{ kind: 'change', earliest_at: noted_at }]);
});
