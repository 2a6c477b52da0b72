import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { omit, range } from 'es-toolkit';
import { afterAll, afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { joinParts } from '../../src/changes/rollouts/join-parts.js';
import { viewOf } from '../../src/changes/show/plan-view.js';
import { updateStep } from '../../src/changes/steps.js';
import { eventually } from '../support/eventually.js';
import { hold } from '../support/hold.js';
import { useResetServer } from '../support/reset-server.js';
import { decide, newForward } from './forwards.js';
import { recordsOf, STANDARD, statesOf, writesOf } from './rollout-helpers.js';
import { calls } from './set-calls.js';
import { entryOf, HOUR, pass } from './timed-helpers.js';

const SITES = ['default', 'north', 'south'].map((site) => `default/${site}`);
const [HOME, NORTH, SOUTH] = SITES;
const EVERYWHERE = { ...STANDARD, controllers: ['*'] };
const HELD = {
  ...calls(['create_dns_record', { key: 'nas.example.com', value: '10.0.0.9' }]),
  controllers: ['*'],
};

const folder = mkdtempSync(join(tmpdir(), 'mcp-unifi-test-'));
const guardrails = join(folder, 'guardrails.yaml');
writeFileSync(
  guardrails,
  `never: [{ name: No RDP, from: internet, to: any, port: 3389, controllers: [${SOUTH}] }]`,
);
afterAll(() => rmSync(folder, { recursive: true }));

const start = useResetServer();
const fresh = () =>
  start({
    simulator: { sites: ['north', 'south'] },
    env: {
      UNIFI_SITE: '*',
      MCP_UNIFI_GUARDRAILS_FILE: guardrails,
      MCP_UNIFI_APPROVAL_REQUIRED: `network/create_dns_record@${SOUTH}`,
    },
    tokens: {
      bot: '*',
      north: `network@${NORTH}|approve`,
      barred: `network|!network/create_port_forward@${SOUTH}`,
      maker: `network|!network/delete_port_forward@${NORTH}`,
    },
  });
afterEach(() => void vi.useRealTimers());

/** Holds the first write to a site until the returned function is called. */
function holdAt(server, site: string) {
  return hold(server.simulator, { write: true, path: `/s/${site}/`, times: 1 });
}

it('previews the sites that share a plan as one, applies each and undoes them all', async () => {
  const server = await fresh();
  const before = server.simulator.snapshot();
  const preview = await server.run('apply_changes', {
    ...STANDARD,
    controllers: [NORTH, 'south'],
    dry_run: true,
  });
  expect(preview).toMatchObject({ controller: '*', undoable: true, needs_approval: false });
  expect(preview.plans).toMatchObject([
    { controllers: [NORTH, SOUTH], steps: [{ name: 'First' }, { name: 'Standard' }] },
  ]);
  expect(writesOf(server.simulator)).toEqual([]);

  const result = await server.run('apply_changes', EVERYWHERE);
  expect(result).toMatchObject({
    status: 'applied',
    sites: SITES.map((controller) => ({ controller, state: 'applied' })),
  });
  expect(recordsOf(server.simulator)).toEqual([2, 2, 2]);
  expect(
    writesOf(server.simulator)
      .slice(0, 2)
      .map(({ path }) => path.includes('/s/default/')),
  ).toEqual([true, true]);
  expect(await server.run('list_changes')).toMatchObject([
    { change_id: result.change_id, controllers: SITES },
  ]);
  const audited = (await server.auditEntries()).filter(
    ({ args }) => args.rollout_id === result.change_id,
  );
  expect(audited.map(({ controller }) => controller).sort()).toEqual(SITES);

  const { preview_id } = await server.run('undo_change', {
    change_id: result.change_id,
    dry_run: true,
  });
  const undo = await server.run('undo_change', { change_id: result.change_id, preview_id });
  expect(undo).toMatchObject({ undone: true });
  expect(server.simulator.snapshot()).toEqual(before);
  expect(recordsOf(server.simulator)).toEqual([0, 0, 0]);
  expect(await entryOf(server, result)).toMatchObject({
    status: 'undone',
    undone_by: undo.change_id,
  });
});

it.each(
  ['default', 'north', 'south'].flatMap((site, at) => [0, 1].map((skip) => ({ site, at, skip }))),
)(
  'leaves what the result says when $site refuses the write after $skip',
  async ({ site, at, skip }) => {
    const server = await fresh();
    server.simulator.faults.add({ write: true, path: `/s/${site}/`, skip, times: 1, status: 400 });
    const { ok, body } = await server.call('apply_changes', EVERYWHERE);
    expect([ok, body.status]).toEqual([false, at === 0 ? 'failed' : 'partial']);
    expect(body.error).toContain(`stopped at '${SITES[at]}'`);
    expect(statesOf(body)[at]).toBe('failed');
    expect(statesOf(body).includes('applied')).toBe(at > 0);
    expect(recordsOf(server.simulator)).toEqual(
      statesOf(body).map((state) => (state === 'applied' ? 2 : 0)),
    );
    expect((await entryOf(server, body)).sites).toEqual(
      body.sites.map((each) => omit(each, ['results'])),
    );
    expect((await server.call('undo_change', { change_id: body.change_id })).ok).toBe(at > 0);
    expect(recordsOf(server.simulator)).toEqual([0, 0, 0]);
  },
);

it('has four sites under way at most, and begins none after a failure', async () => {
  const server = await start({ simulator: { sites: 7 }, env: { UNIFI_SITE: '*' } });
  const releases = [1, 2, 3, 4].map((number) => holdAt(server, `branch${number}`));
  server.simulator.faults.add({ write: true, path: '/s/branch1/', status: 400 });
  const running = server.call('apply_changes', EVERYWHERE);
  await eventually(() => expect(writesOf(server.simulator)).toHaveLength(6));
  releases[0]();
  await eventually(async () => expect((await server.run('list_changes'))[0].error).toBeDefined());
  for (const release of releases) release();
  const { body } = await running;
  expect(statesOf(body).join(' ')).toBe(
    'applied failed applied applied applied not_started not_started',
  );
  expect(recordsOf(server.simulator)).toEqual([2, 0, 2, 2, 2, 0, 0]);
});

it('stops after a first site that does not store what it was sent', async () => {
  const server = await fresh();
  server.simulator.faults.add({ write: true, alterFields: { fwd_port: '1' }, times: 1 });
  const { body } = await server.call('apply_changes', {
    ...calls(['create_port_forward', newForward('Standard')]),
    controllers: ['*'],
  });
  expect(statesOf(body)).toEqual(['unverified', 'not_started', 'not_started']);
});

it('writes nothing if one site cannot be planned', async () => {
  const server = await fresh();
  await server.run('apply_changes', { ...STANDARD, controller: SOUTH });
  const { body } = await server.call('apply_changes', EVERYWHERE);
  expect(body.failed).toMatchObject([{ controller: SOUTH }]);
  expect(recordsOf(server.simulator)).toEqual([0, 0, 2]);
});

it("writes nothing if it would break one site's guardrail", async () => {
  const server = await fresh();
  const forward = newForward('Standard', { dst_port: '3389', fwd_port: '3389' });
  const set = { ...calls(['create_port_forward', forward]), controllers: ['*'] };
  const { body } = await server.call('apply_changes', set);
  expect(body.failed).toMatchObject([
    { controller: SOUTH, error: expect.stringContaining('No RDP') },
  ]);
  expect(writesOf(server.simulator)).toEqual([]);
});

it('waits for one approval, from somebody with the rights for every site', async () => {
  const server = await fresh();
  const held = await server.run('apply_changes', HELD, { as: 'bot' });
  expect(held.status).toBe('pending_approval');
  expect((await server.run('apply_changes', HELD, { as: 'bot' })).change_id).toBe(held.change_id);
  const approve = (as) => decide(server, held, 'approve', as);
  expect((await approve('north')).status).toBe(404);
  expect(writesOf(server.simulator)).toEqual([]);
  expect(statesOf((await approve('admin')).body)).toEqual(['applied', 'applied', 'applied']);
  expect((await approve('admin')).status).toBe(409);
});

it('refuses a site that has changed since the preview', async () => {
  const server = await fresh();
  await server.run('apply_changes', EVERYWHERE);
  const remove = {
    ...calls(['delete_port_forward', { forward_id: 'Standard' }]),
    controllers: [HOME, NORTH],
  };
  const { token } = (await server.call('apply_changes', remove)).body;
  await server.run('update_port_forward', {
    controller: NORTH,
    forward_id: 'Standard',
    updates: { fwd_port: '99' },
  });
  const { body } = await server.call('confirm_destructive_action', { token });
  expect(body.sites).toMatchObject([
    { state: 'applied' },
    { state: 'failed', error: expect.stringContaining('fwd_port is now') },
  ]);
  expect(recordsOf(server.simulator)).toEqual([1, 2, 2]);
});

it("keeps within the caller's scope, and shows no other site", async () => {
  const server = await fresh();
  const dry = { ...EVERYWHERE, dry_run: true };
  expect(JSON.stringify(await server.run('apply_changes', dry, { as: 'north' }))).not.toMatch(
    /south/,
  );
  expect(await server.run('apply_changes', dry, { as: 'barred' })).toMatchObject({
    left_out: [SOUTH],
  });
  const refusal = async (name) =>
    (
      await server.call(
        'apply_changes',
        { ...STANDARD, controllers: [NORTH, name] },
        { as: 'north' },
      )
    ).body.error.replace(name, 'X');
  expect(await refusal(SOUTH)).toBe(await refusal('default/west'));

  const { change_id } = await server.run('apply_changes', EVERYWHERE);
  const seen = await server.run('list_changes', {}, { as: 'north' });
  expect(seen).toMatchObject([{ controller: NORTH }]);
  expect(JSON.stringify(await entryOf(server, seen[0], 'north'))).not.toMatch(/south/);
  expect((await server.call('undo_change', { change_id }, { as: 'north' })).status).toBe(404);
  expect((await server.call('undo_change', { change_id }, { as: 'maker' })).status).toBe(403);
  expect(recordsOf(server.simulator)).toEqual([2, 2, 2]);
});

it("sends a console-wide call once for all of a console's sites", async () => {
  const server = await fresh();
  const [{ id }] = await server.run('list_cameras', { controller: HOME });
  const set = calls(
    ['set_camera_recording_mode', { camera_id: id, mode: 'never' }],
    ['create_port_forward', newForward('Standard')],
  );
  await server.run('apply_changes', { ...set, controllers: ['*'] });
  expect(writesOf(server.simulator).filter(({ path }) => path.includes('/protect/'))).toHaveLength(
    1,
  );
  expect(recordsOf(server.simulator)).toEqual([1, 1, 1]);
});

it('ends on each site at undo_at, unless it is kept', async () => {
  const server = await fresh();
  const { change_id } = await server.run('apply_changes', { ...EVERYWHERE, undo_at: '1h' });
  expect(await server.run('keep_change', { change_id, undo_at: '3h' })).toMatchObject({
    kept: true,
  });
  const row = (await server.run('list_changes')).find((each) => each.change_id === change_id);
  expect(Date.parse(row.undo_at) - Date.now()).toBeGreaterThan(2 * HOUR);
  await pass(server, 2 * HOUR);
  expect(recordsOf(server.simulator)).toEqual([2, 2, 2]);
  await pass(server, 2 * HOUR);
  expect(recordsOf(server.simulator)).toEqual([0, 0, 0]);
  expect((await entryOf(server, { change_id })).status).toBe('undone');
});

it('is stopped by withdraw_change after the site that has begun', async () => {
  const server = await fresh();
  const release = holdAt(server, 'default');
  const running = server.call('apply_changes', EVERYWHERE, { as: 'bot' });
  await eventually(() => expect(writesOf(server.simulator)).toHaveLength(1));
  const [{ change_id }] = await server.run('list_changes');
  expect((await server.call('undo_change', { change_id })).body.error).toContain('still running');
  const stopping = server.run('withdraw_change', { change_id, reason: 'wrong VLAN' });
  await eventually(async () => expect((await entryOf(server, { change_id })).error).toBeDefined());
  release();
  expect(statesOf(await stopping)).toEqual(['applied', 'not_started', 'not_started']);
  expect((await running).body.error).toContain('stopped by admin: wrong VLAN');
  expect(recordsOf(server.simulator)).toEqual([2, 0, 0]);
});

it('begins no further site once the token is revoked', async () => {
  const server = await fresh();
  const { body } = await server.request('/tokens', { body: { name: 'temp', scope: 'network' } });
  Object.assign(server.tokens, { temp: body.token });
  const release = holdAt(server, 'default');
  const running = server.call('apply_changes', EVERYWHERE, { as: 'temp' });
  await eventually(() => expect(writesOf(server.simulator)).toHaveLength(1));
  const headers = { authorization: `Bearer ${server.tokens.admin}` };
  await fetch(`${server.url}/tokens/temp`, { method: 'DELETE', headers });
  release();
  expect((await running).body.error).toContain('no longer allowed in');
  expect(recordsOf(server.simulator)).toEqual([2, 0, 0]);
});

it("gives each site's own results to the call, and stores no secret of them", async () => {
  const server = await fresh();
  const { sites } = await server.run('apply_changes', {
    ...calls(['create_vouchers', { name: 'Visitor', minutes: 60, count: 1 }]),
    controllers: [NORTH, SOUTH],
  });
  const codes = sites.map(({ results }) => results[0].result.vouchers[0].code);
  expect(codes).toEqual([expect.stringMatching(/^\d{10}$/), expect.stringMatching(/^\d{10}$/)]);
  for (const code of codes) expect(server.kept().join()).not.toContain(code);
});

it.each([
  { when: 'planned', write: undefined },
  { when: 'written', write: true },
])('undoes the other sites if one fails when it is $when', async ({ write }) => {
  const server = await fresh();
  const { change_id } = await server.run('apply_changes', EVERYWHERE);
  const back = server.simulator.faults.add({ write, path: '/s/south/', status: 400 });
  const { body: first } = await server.call('undo_change', { change_id });
  const { token, impact } = first;
  expect(impact?.confirm_because).toBe(
    write ? undefined : `${SOUTH}: This site cannot be planned now, and is left as it is.`,
  );
  const body = write ? first : (await server.call('confirm_destructive_action', { token })).body;
  expect([body.status, body.undone]).toEqual(['partial', undefined]);
  expect(body.error).toContain(`It failed at '${SOUTH}'`);
  expect(statesOf(body)).toEqual(['failed', 'applied', 'applied']);
  expect(recordsOf(server.simulator)).toEqual([0, 0, 2]);
  const entry = await entryOf(server, { change_id });
  expect([entry.status, ...statesOf(entry)]).toEqual(['applied', 'undone', 'undone', 'applied']);

  back();
  expect(await server.run('undo_change', { change_id })).toMatchObject({
    undone: true,
    summary: expect.stringMatching(/^On 1 site: Undo: /),
  });
  expect(recordsOf(server.simulator)).toEqual([0, 0, 0]);
  expect((await entryOf(server, { change_id })).status).toBe('undone');
});

it('marks a site undone that an earlier attempt has emptied without a reply', async () => {
  const server = await fresh();
  const set = { ...calls(['create_port_forward', newForward('Standard')]), controllers: [NORTH] };
  const { change_id } = await server.run('apply_changes', set);
  server.simulator.faults.add({ write: true, status: 504, times: 1 });
  expect(statesOf((await server.call('undo_change', { change_id })).body)).toEqual(['partial']);
  server.simulator.state.network.site.siblings[1].rows('portforward').pop();
  await server.run('undo_change', { change_id });
  expect(statesOf(await entryOf(server, { change_id }))).toEqual(['undone']);
});

it('passes over a site that has got the change from elsewhere since the preview', async () => {
  const server = await fresh();
  const config_yaml = 'dns_records: [{ key: new.example.com, record_type: A, value: 10.0.0.9 }]';
  const set = { ...calls(['apply_config', { config_yaml }]), dry_run: false };
  const held = await server.run('apply_changes', { ...set, controllers: ['*'] }, { as: 'bot' });
  await server.run('apply_changes', { ...set, controller: HOME });
  expect(statesOf((await decide(server, held)).body)).toEqual(['unchanged', 'applied', 'applied']);
});

it('shows in the timeline of a site as the change to that site alone', async () => {
  const server = await fresh();
  const { sites } = await server.run('apply_changes', EVERYWHERE);
  const timeline = JSON.stringify(await server.run('get_timeline', { controller: NORTH }));
  expect(timeline.match(/chg_\w+/g)).toEqual([sites[1].change_id]);
});

it('reports progress over MCP', async () => {
  const server = await fresh();
  const client = new Client({ name: 'test', version: '1' });
  const requestInit = { headers: { authorization: `Bearer ${server.tokens.admin}` } };
  await client.connect(
    new StreamableHTTPClientTransport(new URL(`${server.url}/mcp`), { requestInit }),
  );
  onTestFinished(() => client.close());
  const onprogress = vi.fn(holdAt(server, 'south'));
  const result: any = await client.callTool(
    { name: 'apply_changes', arguments: EVERYWHERE },
    undefined,
    { onprogress },
  );
  expect(onprogress).toHaveBeenCalledWith(expect.objectContaining({ total: 3 }));
  expect(JSON.parse(result.content[0].text).status).toBe('applied');
});

it('keeps the preview of 100 sites short, whether or not their plans differ', () => {
  const previewOf = (nameAt: (site: number) => string) => {
    const parts = range(100).map((site) => {
      const target = {
        kind: 'k',
        tool: 't',
        type: 'wlan',
        name: nameAt(site),
        id: `${site}`.padStart(24, 'a'),
      };
      return {
        intent: { controller: `customers/site-${site}`, originTool: 't' },
        summary: `Change ${target.name}`,
        steps: range(20).map(() => updateStep(target, { hidden: false }, { hidden: true })),
        consequences: { references: [], connected_clients: 1, warnings: [`Mind ${target.name}.`] },
      };
    });
    return viewOf(joinParts({} as any, 'All', parts as any));
  };
  expect(previewOf(() => 'Guests')).toMatchObject({
    plans: [{ controllers: { length: 100 }, steps: { length: 20 } }],
    impact: { connected_clients: 100, warnings: ['Mind Guests.'] },
  });
  const differing = previewOf((site) => `Guests ${site}`);
  expect(differing.plans?.at(-1)).toMatchObject({ steps: [], steps_left_out: 20 });
  expect(differing.impact.warnings[0]).toBe('customers/site-0: Mind Guests 0.');
  expect(JSON.stringify(differing).length).toBeLessThan(48_000);
});
