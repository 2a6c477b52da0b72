import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, vi } from 'vitest';
import { JournalUpkeep } from '../../src/changes/journal/journal-upkeep.js';
import { DueWork } from '../../src/store/due-work.js';
import { RetentionClock } from '../../src/store/retention-clock.js';
import { Store } from '../../src/store/store.js';
import { startTestServer, type TestServer } from '../../src/testing/index.js';
import { ConsoleRegistry } from '../../src/unifi/console-registry.js';
import { TimeZones } from '../../src/unifi/time-zones.js';
import { decide, forwardsNamed, newForward } from './forwards.js';
import { entryOf, HOUR, MINUTE, pass, setClock } from './timed-helpers.js';

const TO_PRINTER = {
  action: 'allow',
  source_zone: 'Hotspot',
  destination_zone: 'Internal',
  destination_addresses: ['192.168.1.21'],
};

describe('a change with undo_at', () => {
  let server: TestServer;
  let heard: any[];
  let isHookAway = false;
  const hook = createServer((request, response) => {
    void text(request).then((body) => {
      if (isHookAway) response.statusCode = 503;
      else heard.push(JSON.parse(body));
      response.end();
    });
  });

  beforeAll(async () => {
    await new Promise<void>((resolve) => hook.listen(0, '127.0.0.1', resolve));
    server = await startTestServer({
      tokens: {
        bot: '*',
        writer: 'network.write',
        reader: 'network.read|protect',
        denied: 'network|!network/delete_port_forward',
      },
      env: {
        MCP_UNIFI_APPROVAL_REQUIRED: 'network/create_firewall_group|network/delete_route',
        MCP_UNIFI_APPROVAL_WEBHOOK_URL: `http://127.0.0.1:${(hook.address() as any).port}/`,
        MCP_UNIFI_APPROVAL_WEBHOOK_SECRET: 'a-secret-that-is-long-enough-for-it',
      },
    });
  });
  afterAll(async () => {
    await server.close();
    hook.close();
  });
  beforeEach(async () => {
    heard = [];
    server.simulator.reset();
    server.app.get(TimeZones).clear();
    server.app.get(ConsoleRegistry).refresh('default');
    for (const table of ['due_work', 'changes', 'changed_ids'] as const)
      await server.app.get(Store).db.deleteFrom(table).execute();
    setClock('2027-03-27T21:00Z');
  });
  afterEach(() => void vi.useRealTimers());

  const site = () => server.simulator.state.network.site;
  const open = (undo_at: string, options = {}) =>
    server.run('create_port_forward', newForward('Timed', { undo_at }), options);
  const isOpen = () => forwardsNamed(server, 'Timed').length > 0;
  const edit = (updates: object, undo_at?: string) =>
    server.call('update_port_forward', { forward_id: 'NAS HTTPS', updates, undo_at });
  const nas = () => forwardsNamed(server, 'NAS HTTPS')[0];
  const askGroup = (undo_at: string) =>
    server.run(
      'create_firewall_group',
      { name: 'Timed', group_type: 'port-group', members: ['22'], undo_at },
      { as: 'bot' },
    );
  const hasGroup = () => site().find('firewallgroup', 'Timed', 'name') !== undefined;
  const keep = ({ change_id }, more = {}, as = 'bot') =>
    server.call('keep_change', { change_id, ...more }, { as });
  const overdueMetric = async () =>
    /^mcp_unifi_overdue_changes (.*)$/m.exec(String((await server.request('/metrics')).body))?.[1];

  it('ends at the moment that its result gives, once, and is audited', async () => {
    const before = server.simulator.snapshot();
    const made = await open('2h', { as: 'bot' });
    expect(made.undo_at).toBe('2027-03-27T23:00:00.000Z');
    expect(made.undo_note).toBeUndefined();
    await pass(server, 2 * HOUR - 1);
    expect(await entryOf(server, made)).toMatchObject({ status: 'applied', ending: 'scheduled' });
    await pass(server, 1);
    expect(server.simulator.snapshot()).toEqual(before);
    await pass(server, HOUR);

    const [undo, entry, ...more] = await server.run('list_changes');
    expect(more).toEqual([]);
    expect(entry).toMatchObject({ status: 'undone', ending: 'ended', undone_by: undo.change_id });
    expect((await server.auditEntries()).filter((each) => each.args.due_at)).toMatchObject([
      { tool: 'undo_change', client_id: 'bot', success: true, change_id: undo.change_id },
    ]);
    expect(heard).toEqual([]);
    expect(String((await server.request('/metrics')).body)).toContain(
      'mcp_unifi_tool_calls_total{tool="undo_change",module="",controller="default",outcome="success"} 1',
    );
  });

  it('lets a token without destructive tools end what it makes, and nothing else', async () => {
    const own = await open('2h', { as: 'writer' });
    expect((await keep(own, { undo_at: '1h' }, 'writer')).ok).toBe(true);
    await pass(server, HOUR);
    expect(isOpen()).toBe(false);
    expect((await keep(await open('2h'), { undo_at: '1s' }, 'writer')).status).toBe(403);
  });

  it('lets a contractor reach a printer for two hours, with an everyday token', async () => {
    const before = server.simulator.snapshot();
    const policy = { ...TO_PRINTER, name: 'Contractor', position: 'first', undo_at: '2h' };
    const allow = () => server.run('create_firewall_policy', policy, { as: 'writer' });
    await allow();
    await pass(server, 2 * HOUR);
    expect(server.simulator.snapshot()).toEqual(before);

    const again = await allow();
    await server.run('delete_firewall_policy', { policy: 'Contractor' });
    await pass(server, 2 * HOUR);
    expect(await entryOf(server, again)).toMatchObject({ ending: 'ended' });
  });

  it('ends although its record has been renamed', async () => {
    const made = await open('1h');
    const updates = { name: 'For Bob', log: true };
    const edited = await server.run('update_port_forward', { forward_id: 'Timed', updates });
    expect(edited.warnings.join()).toContain(
      `${made.change_id} wrote this too, and is still undone`,
    );
    await pass(server, HOUR);
    expect(forwardsNamed(server, 'For Bob')).toEqual([]);
    expect(await entryOf(server, made)).toMatchObject({ ending: 'ended' });
  });

  it('ends the rest of a set when a record that it edited is gone', async () => {
    const changes = [{ enabled: false }, { log: true }].map((updates) => ({
      tool: 'update_port_forward',
      arguments: { forward_id: 'NAS HTTPS', updates },
    }));
    await server.run('apply_changes', {
      changes: [...changes, { tool: 'create_port_forward', arguments: newForward('Timed') }],
      undo_at: '1h',
    });
    await server.run('delete_port_forward', { forward_id: 'NAS HTTPS' });
    await pass(server, HOUR);
    expect([isOpen(), nas()]).toEqual([false, undefined]);
  });

  it("takes a clock time in the site's zone, across a change of daylight saving time", async () => {
    site().timeZone = 'Europe/Berlin';
    expect((await open('07:00')).undo_at).toBe('2027-03-28T05:00:00.000Z');
    await pass(server, 8 * HOUR - MINUTE);
    expect(isOpen()).toBe(true);
    await pass(server, MINUTE);
    expect(isOpen()).toBe(false);
  });

  it('never guesses a time zone', async () => {
    site().timeZone = '';
    server.simulator.faults.add({ path: '/api/nvr', status: 404 });
    await expect(open('07:00')).rejects.toThrow(/time zone of controller 'default' is not known/);
    expect(isOpen()).toBe(false);
  });

  it.each([
    ['soon', /must be a duration/],
    ['0s', /has passed/],
    ['2027-01-01T00:00Z', /has passed/],
    ['9000y', /too far ahead/],
  ])('refuses %s and changes nothing', async (undo_at, message) => {
    await expect(open(undo_at)).rejects.toThrow(message);
    expect(isOpen()).toBe(false);
  });

  it('is refused if it cannot be undone, or its caller may not undo it', async () => {
    const restart = { mac: site().rows('device')[1].mac, undo_at: '1h' };
    await expect(server.run('restart_device', restart)).rejects.toThrow(/takes no 'undo_at'/);
    await expect(open('1h', { as: 'denied' })).rejects.toThrow(/403.*needs the right to undo/);
    expect(await server.run('list_changes')).toEqual([]);
  });

  it('shows its end in a preview, which schedules nothing', async () => {
    const preview = await edit({ enabled: false }, '90m').then(() =>
      server.run('create_port_forward', newForward('Timed', { undo_at: '90m', dry_run: true })),
    );
    expect(preview).toMatchObject({
      undo_at: '2027-03-27T22:30:00.000Z',
      undo_after: '1 hour 30 minutes',
    });
    expect(await server.run('list_changes', { ending: 'scheduled' })).toHaveLength(1);
  });

  it('ends a set that spans modules, and a delete that needed a token', async () => {
    const before = server.simulator.snapshot();
    const [camera] = await server.run('list_cameras');
    const changes = [
      { tool: 'delete_port_forward', arguments: { forward_id: 'Build SSH' } },
      { tool: 'create_port_forward', arguments: newForward('Timed') },
      { tool: 'update_camera', arguments: { camera_id: camera.id, name: 'For a while' } },
    ];
    await server.run('apply_changes', { changes, undo_at: '1h' });
    expect(server.simulator.snapshot()).not.toEqual(before);
    await pass(server, HOUR);
    expect(server.simulator.snapshot()).toEqual(before);
  });

  it('ends a change that might have cut the server off, and did not', async () => {
    const before = server.simulator.snapshot();
    const args = {
      device_mac: 'Core Switch',
      stp_priority: 0,
      stp_version: 'stp',
      jumbo_frames: true,
      undo_at: '5m',
    };
    const { body: preview } = await server.call('update_device_settings', args);
    expect(preview.undo_note).toMatch(/cut off from the console cannot end/);
    await server.run('confirm_destructive_action', { token: preview.token });
    await pass(server, 5 * MINUTE);
    expect(server.simulator.snapshot()).toEqual(before);
  });

  it('ends although its token has been revoked', async () => {
    const issued = await server.request('/tokens', { body: { name: 'brief', scope: 'network' } });
    (server.tokens as any).brief = issued.body.token;
    await open('1h', { as: 'brief' });
    const headers = { authorization: `Bearer ${server.tokens.admin}` };
    await fetch(`${server.url}/tokens/brief`, { method: 'DELETE', headers });
    expect((await server.call('list_changes', {}, { as: 'brief' })).body.error).toMatch(/revoked/);
    await pass(server, HOUR);
    expect(isOpen()).toBe(false);
  });

  it('leaves nothing to end if it failed, changed nothing or was undone', async () => {
    server.simulator.faults.failWrite(1);
    await expect(open('1h')).rejects.toThrow('returned 400');
    expect((await edit({ enabled: true }, '1h')).body.warnings).toContain(
      'This changes nothing, so undo_at ends nothing.',
    );
    await server.run('undo_change', { change_id: (await open('1h')).change_id });
    expect(await server.app.get(Store).db.selectFrom('due_work').selectAll().execute()).toEqual([]);
  });

  it('counts as ended if somebody has taken it back by hand', async () => {
    const made = (await edit({ enabled: false }, '1h')).body;
    nas().enabled = true;
    await pass(server, HOUR);
    expect(await entryOf(server, made)).toMatchObject({ status: 'undone', ending: 'ended' });
  });

  it('ends inside another timed change to the same setting, and never after it', async () => {
    const { fwd } = nas();
    const first = (await edit({ fwd: '192.168.1.71' }, '2h')).body;
    expect((await edit({ fwd: '192.168.1.72' }, '3h')).body.error).toMatch(/can end no later/);
    setClock(Date.now() + MINUTE);
    expect((await edit({ fwd: '192.168.1.72' }, '1h')).ok).toBe(true);
    expect((await keep(first, { undo_at: '10m' })).body.error).toMatch(/can end no earlier/);
    await pass(server, 3 * HOUR);
    expect(nas().fwd).toBe(fwd);
    expect(heard).toEqual([]);
  });

  it('outlasts retention, with the new id of its record', async () => {
    const made = (await edit({ enabled: false }, '400d')).body;
    const { change_id } = await server.run('delete_port_forward', { forward_id: 'NAS HTTPS' });
    await server.run('undo_change', { change_id });
    setClock(Date.now() + 399 * 24 * HOUR);
    vi.spyOn(server.app.get(RetentionClock), 'daysAgo').mockResolvedValueOnce(new Date());
    await server.app.get(JournalUpkeep).prune();
    expect(await server.run('list_changes')).toMatchObject([{ change_id: made.change_id }]);
    await pass(server, 24 * HOUR);
    expect(nas().enabled).toBe(true);
  });

  describe('that cannot end', () => {
    it('keeps trying while the console is away, and says so once', async () => {
      const made = await open('1h');
      const repair = server.simulator.faults.add({ path: 'portforward', status: 500 });
      await pass(server, HOUR);
      await pass(server, MINUTE);
      expect(await entryOf(server, made)).toMatchObject({ ending: 'retrying' });
      expect(await overdueMetric()).toBe('1');
      repair();
      await pass(server, MINUTE);
      expect(isOpen()).toBe(false);
      expect(await overdueMetric()).toBe('0');
      await expect.poll(() => heard.map(({ event }) => event)).toContain('change.ended');
      expect(heard.map(({ event }) => event)).toEqual(['change.end_failed', 'change.ended']);
    });

    it('loses no later edit, and is loud until somebody decides', async () => {
      const made = await open('1h');
      const later = await server.run('update_port_forward', {
        forward_id: 'Timed',
        updates: { fwd_port: '2223' },
      });
      expect(later.warnings.join()).toContain(made.change_id);
      await pass(server, HOUR);
      expect(forwardsNamed(server, 'Timed')).toMatchObject([{ fwd_port: '2223' }]);

      const listed = await server.run('list_changes');
      expect(listed.note).toContain(made.change_id);
      const ending = { ending: 'blocked', ending_error: expect.stringContaining('fwd_port') };
      expect(await entryOf(server, made)).toMatchObject(ending);
      expect(await overdueMetric()).toBe('1');
      await expect
        .poll(() => heard)
        .toMatchObject([{ event: 'change.end_failed', change_id: made.change_id, ...ending }]);
      expect(await server.run('list_changes', {}, { as: 'reader' })).toEqual([]);

      await server.run('undo_change', { change_id: made.change_id });
      expect(await overdueMetric()).toBe('0');
    });

    it('is loud if another record has taken the name of one that it deleted', async () => {
      const made = await server.run('delete_port_forward', {
        forward_id: 'Build SSH',
        undo_at: '1h',
      });
      const { body: asked } = await server.call('create_port_forward', newForward('Build SSH'));
      expect(asked.impact.confirm_because).toContain('would stop that');
      await server.run('confirm_destructive_action', { token: asked.token });
      await pass(server, HOUR);
      expect(await entryOf(server, made)).toMatchObject({
        ending: 'blocked',
        ending_error: expect.stringContaining('with other settings'),
      });
    });

    it('keeps its webhook in the store until the receiver takes it', async () => {
      const made = await open('1h');
      forwardsNamed(server, 'Timed')[0].fwd_port = '2223';
      isHookAway = true;
      await pass(server, HOUR);
      expect([...(await server.app.get(DueWork).scheduled('ending notice')).keys()]).toEqual([
        made.change_id,
      ]);
      isHookAway = false;
      await pass(server, HOUR);
      await pass(server, HOUR);
      expect(heard).toMatchObject([{ event: 'change.end_failed', change_id: made.change_id }]);
    });

    it('has not ended while the console takes the undo and keeps the value', async () => {
      const made = (await edit({ enabled: false }, '1h')).body;
      const repair = server.simulator.faults.add({ write: true, alterFields: { enabled: false } });
      await pass(server, HOUR);
      expect(await entryOf(server, made)).toMatchObject({ status: 'applied', ending: 'retrying' });
      repair();
      await pass(server, MINUTE);
      expect(nas().enabled).toBe(true);
    });
  });

  describe('that waits for approval', () => {
    it('shows its length, which counts from the approval', async () => {
      const asked = await askGroup('2h');
      expect(asked).toMatchObject({ status: 'pending_approval', undo_after: '2 hours' });
      expect((await server.request('/approvals')).body).toMatchObject([{ undo_after: '2 hours' }]);
      await pass(server, 30 * MINUTE);
      expect((await decide(server, asked)).body.undo_at).toBe('2027-03-27T23:30:00.000Z');
      await pass(server, 2 * HOUR);
      expect(hasGroup()).toBe(false);
    });

    it('is refused once its time has passed', async () => {
      const asked = await askGroup('21:10');
      await pass(server, 11 * MINUTE);
      expect((await decide(server, asked)).body.error).toMatch(/has passed/);
      expect(await entryOf(server, asked)).toMatchObject({ status: 'refused' });
      expect(hasGroup()).toBe(false);
    });

    it('is replaced by a request with another end', async () => {
      const [first, second] = [await askGroup('2h'), await askGroup('3h')];
      expect(second).toMatchObject({ undo_after: '3 hours' });
      expect(await entryOf(server, first)).toMatchObject({ status: 'refused' });
    });

    it('includes one whose end would need approval', async () => {
      const route = { name: 'Timed', destination: '10.9.0.0/24', next_hop: '192.168.1.2' };
      const ask = (undo_at?: string) =>
        server.run('create_route', { ...route, undo_at, dry_run: true });
      expect([await ask(), await ask('1h')]).toMatchObject([
        { needs_approval: false },
        { needs_approval: true },
      ]);
    });
  });

  describe('that is kept', () => {
    it('ends at the new time, or never', async () => {
      const made = await open('1h');
      const moved = await server.run('keep_change', { change_id: made.change_id, undo_at: '3h' });
      expect(moved.undo_at).toBe('2027-03-28T00:00:00.000Z');
      await pass(server, 2 * HOUR);
      expect(await server.run('keep_change', { change_id: made.change_id })).toMatchObject({
        undo_at: null,
      });
      await pass(server, 2 * HOUR);
      expect(forwardsNamed(server, 'Timed')).toHaveLength(1);
      expect(await entryOf(server, made)).toMatchObject({ status: 'applied', ending: 'kept' });
      expect((await keep(made)).body.error).toMatch(/no end to move/);
    });

    it('needs the grants and the token that making it needs', async () => {
      const made = await server.run('delete_port_forward', {
        forward_id: 'Build SSH',
        undo_at: '1h',
      });
      expect((await keep(made, {}, 'writer')).status).toBe(404);
      expect((await keep(made)).body).toMatchObject({ preview: true, action: 'keep_change' });
      await pass(server, HOUR);
      expect(forwardsNamed(server, 'Build SSH')).toHaveLength(1);
    });

    it('needs approval again, and ends while that is awaited', async () => {
      const made = await askGroup('20m');
      await decide(server, made);
      const asked = (await keep(made)).body;
      expect(asked).toMatchObject({ status: 'pending_approval', steps: [{ action: 'create' }] });
      expect(asked.summary).toMatch(/^Keep for good/);
      await pass(server, 20 * MINUTE);
      expect(hasGroup()).toBe(false);
      expect((await decide(server, asked)).body.error).toMatch(/has ended already/);
    });

    it('stays once that is approved', async () => {
      const made = await askGroup('1h');
      await decide(server, made);
      expect((await decide(server, (await keep(made)).body)).body).toMatchObject({ kept: true });
      await pass(server, HOUR);
      expect(hasGroup()).toBe(true);
    });

    it('needs the grants of its steps if it is an undo', async () => {
      const { change_id } = await server.run('create_port_forward', newForward('Timed'));
      const undo = await server.run('undo_change', { change_id, undo_at: '1h' });
      expect((await keep(undo, {}, 'writer')).status).toBe(403);
    });

    it('is not kept by a write that would stop its end', async () => {
      const made = await askGroup('1h');
      await decide(server, made);
      const ask = (tool: string, args: object) => server.call(tool, args, { as: 'bot' });
      const widen = { group_id: 'Timed', members: ['22', '23'] };
      const use = { ...TO_PRINTER, name: 'Uses it', protocol: 'tcp', enabled: false };
      await server.run('create_firewall_policy', use);
      const updates = { destination: { port_group_id: 'Timed' } };
      const refused = expect.stringMatching(`${made.change_id} .* this would stop that`);
      expect((await ask('update_firewall_group', widen)).body.error).toEqual(refused);
      expect(
        (await ask('update_firewall_policy', { policy: use.name, updates })).body.error,
      ).toEqual(refused);

      // An edit that ends in time is taken, and can then be neither kept nor stopped.
      const inner = await server.run('apply_changes', {
        changes: [
          { tool: 'update_firewall_group', arguments: widen },
          {
            tool: 'update_port_forward',
            arguments: { forward_id: 'NAS HTTPS', updates: { fwd_port: '1' } },
          },
        ],
        undo_at: '30m',
      });
      expect((await keep(inner)).body.error).toEqual(refused);
      expect((await edit({ fwd_port: '2' })).body.error).toEqual(refused);
      await pass(server, HOUR);
      expect(hasGroup()).toBe(false);
    });

    it('is not kept by way of an undo', async () => {
      const made = await askGroup('1h');
      await decide(server, made);
      const undo = (change_id: string, more = {}) =>
        server.call('undo_change', { change_id, ...more }, { as: 'bot' });
      expect((await undo(made.change_id, { undo_at: '1m' })).body.error).toMatch(/for good/);
      await pass(server, HOUR);
      expect((await undo((await entryOf(server, made)).undone_by)).body).toMatchObject({
        status: 'pending_approval',
        impact: { confirm_because: expect.stringContaining('with no end') },
      });
      expect(hasGroup()).toBe(false);
    });
  });
});
