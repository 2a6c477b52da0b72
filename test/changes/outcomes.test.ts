import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { titleOf } from '../../src/changes/show/outcome.js';
import { callAsOperator } from '../../src/cli/local-app.js';
import { plainError, problemOf } from '../../src/common/text/plain-error.js';
import { DueWork } from '../../src/store/due-work.js';
import { Store } from '../../src/store/store.js';
import { startTestServer } from '../../src/testing/index.js';
import { eventually } from '../support/eventually.js';
import { callAsPerson } from '../support/for-person.js';
import { useResetServer } from '../support/reset-server.js';

const reset = useResetServer();
const env = { MCP_UNIFI_APPROVAL_REQUIRED: 'network/update_port_forward' };
const tokens = { bot: 'network', ana: 'network|approve', cam: 'protect|approve', bo: '*|approve' };
const start = () => reset({ env, tokens });
const EDIT = { forward_id: 'NAS HTTPS', updates: { fwd_port: '444' } };
const EDITED = {
  summary: "Change fwd_port of port forward 'NAS HTTPS'",
  title: 'Change the inside port of the port forward “NAS HTTPS” from 443 to 444',
};
const ask = (server, as = 'bot') => server.run('update_port_forward', EDIT, { as });
const decide = (server, { change_id }, decision: string, reason = '') =>
  server.request(`/approvals/${change_id}/${decision}`, { as: 'ana', body: { reason } });
const outcomeOf = async (server, { change_id }) =>
  (await callAsPerson(server, 'list_changes', { change_id }))[0].outcome;

describe('what became of a change', () => {
  it('follows it through undos of undos, with one prefix in the title', async () => {
    const server = await start();
    let last = await server.run('update_wlan', {
      wlan_id: 'Harbour',
      updates: { hide_ssid: true },
    });
    const shown = async () =>
      (await callAsPerson(server, 'list_changes')).map(
        ({ summary, outcome }) => `${outcome.label}: ${summary}`,
      );
    const undo = async () =>
      (last = await server.run('undo_change', { change_id: last.change_id }));
    const title = 'Hide the Wi-Fi network “Harbour”';
    await undo();
    await undo();
    expect(await shown()).toEqual([
      `Applied: Redo: ${title}`,
      `Undone: Undo: ${title}`,
      `Back in force: ${title}`,
    ]);
    await undo();
    expect(await shown()).toEqual([
      `Applied: Undo: ${title}`,
      `Undone: Redo: ${title}`,
      `Back in force: Undo: ${title}`,
      `Undone: ${title}`,
    ]);
  });

  it('folds the titles of a rollout too', () => {
    expect(titleOf('On 2 sites: Undo: Undo: Undo: Add X')).toBe('On 2 sites: Undo: Add X');
  });

  it('tells a rejection from a withdrawal', async () => {
    const server = await start();
    const rejected = await ask(server);
    await decide(server, rejected, 'reject', 'Not today');
    expect(await outcomeOf(server, rejected)).toMatchObject({
      state: 'rejected',
      tone: 'neutral',
      detail: 'ana rejected it: “Not today”. Nothing was changed.',
    });
    const withdrawn = await ask(server);
    await server.run('withdraw_change', { change_id: withdrawn.change_id }, { as: 'bot' });
    expect(await outcomeOf(server, withdrawn)).toMatchObject({ state: 'withdrawn' });
  });

  it('says when a request expired, and what to do', async () => {
    const server = await start();
    const held = await ask(server);
    const expires_at = '2020-01-01T00:00:00.000Z';
    await server.app.get(Store).db.updateTable('changes').set({ expires_at }).execute();
    expect(await outcomeOf(server, held)).toMatchObject({
      state: 'expired',
      at: expect.stringMatching(/^2020-01-01/),
      advice: 'If it is still wanted, bot must ask again.',
    });
  });

  it('says what had changed when a request was refused', async () => {
    const server = await start();
    const held = await ask(server);
    server.simulator.state.network.site.find('portforward', 'NAS HTTPS', 'name')!.dst_port = '9443';
    await decide(server, held, 'approve');
    expect(await outcomeOf(server, held)).toMatchObject({
      state: 'refused',
      at: expect.stringMatching(/^20/),
      detail: expect.stringMatching(/'NAS HTTPS', dst port is now "9443"\. Nothing was changed\.$/),
      advice: expect.stringContaining('ask again'),
    });
  });
});

describe('an error for a person', () => {
  it.for([
    [401, 'Wrong API key', /^The console does not accept the API key\. Check/],
    [403, 'Not permitted', /^The console does not permit this\. The role/],
    [500, 'Error', /unknown \(The console had an internal error\)\. It was not/],
    [400, 'Error', /^The console refused: /],
  ] as const)('has no path when the console answers %i', async ([status, label, text]) => {
    const server = await start();
    server.simulator.faults.add({ write: true, status });
    const edit = { wlan_id: 'Harbour', updates: { hide_ssid: true } };
    const { error } = await callAsPerson(server, 'update_wlan', edit);
    expect(error).toMatch(text);
    const [stored] = await server.run('list_changes');
    expect(stored.error).toContain('/proxy/network');
    expect(problemOf(stored.error)).toEqual({ label, text: error });
  });

  it.for([
    [
      'UniFi GET /proxy/network/api/s/default/stat/sysinfo failed: cannot reach 127.0.0.1:9 (connect ECONNREFUSED 127.0.0.1:9)',
      'The console at 127.0.0.1:9 cannot be reached.',
    ],
    [
      'UniFi PUT /api/x returned 400: api.err.InvalidPayload',
      'The console refused: invalid payload',
    ],
    ['Call 2 (create_vlan): Step 3 failed.', 'Step 3 failed.'],
    ["Free 'set_top_box' with delete_wlan first.", "Free 'set_top_box' with “delete wlan” first."],
  ])('reads %s plainly', ([message, plain]) => {
    expect(plainError(message!)).toBe(plain);
  });
});

it('gives a program the summary, warnings and error that a model gets, and the words beside them', async () => {
  const server = await start();
  const { change_id } = await ask(server);
  const [{ summary, impact }] = await server.run('list_changes', { change_id });
  const [request] = (await server.request('/approvals')).body;
  expect(request).toMatchObject({ ...EDITED, impact, steps: [{ sentence: EDITED.title }] });
  expect(request.summary).toBe(summary);

  server.simulator.faults.add({ write: true, status: 400 });
  await decide(server, request, 'approve');
  const [failed] = (await callAsOperator(server.app, 'list_changes')) as any[];
  expect(failed).toMatchObject({
    ...EDITED,
    error: expect.stringContaining('returned 400'),
    outcome: { detail: expect.stringMatching(/^The console refused/) },
  });
});

describe('who may approve', () => {
  const rightsOf = async (server, as: string) =>
    (await server.request('/approvals', { as })).body[0].approval;

  it('is told beforehand, with names only for a reader who may list tokens', async () => {
    const server = await start();
    const own = await ask(server, 'admin');
    expect(await rightsOf(server, 'ana')).toEqual({ allowed: true });
    expect(await rightsOf(server, 'admin')).toMatchObject({
      allowed: false,
      approvers: ['ana', 'bo'],
    });
    await decide(server, own, 'reject');

    expect((await ask(server, 'ana')).next).toContain('approvals approve');
    expect(await rightsOf(server, 'ana')).toEqual({
      allowed: false,
      why_not: 'You asked for it yourself.',
      on_command_line: true,
    });
  });

  it('is nobody on the command line if the simulator runs inside the server', async () => {
    const server = await startTestServer({ env: { ...env, STUB_MODE: 'true' }, tokens });
    onTestFinished(() => server.close());
    expect((await ask(server, 'ana')).next).not.toContain('approvals approve');
    expect(await rightsOf(server, 'ana')).toMatchObject({ allowed: false, on_command_line: false });
  });

  it('is nobody on the command line if the local operator asked', async () => {
    const held: any = await callAsOperator((await start()).app, 'update_port_forward', EDIT);
    expect(held.next).toContain('on the operator page, then');
  });
});

it('keeps the webhook of a request and of a stopped rollout until the receiver takes them', async () => {
  const heard: any[] = [];
  let [tries, isAway] = [0, true];
  const receiver = createServer((request, response) => {
    void json(request).then((body) => {
      if (!isAway) heard.push(body);
      return response.writeHead(isAway ? 503 : 204).end(() => (tries += 1));
    });
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void receiver.close());
  await once(receiver, 'listening');
  const server = await reset({
    tokens,
    simulator: { sites: 2 },
    env: {
      ...env,
      UNIFI_SITE: '*',
      MCP_UNIFI_APPROVAL_WEBHOOK_URL: `http://127.0.0.1:${(receiver.address() as any).port}`,
      MCP_UNIFI_APPROVAL_WEBHOOK_SECRET: 'a shared secret of some length',
    },
  });
  const controllers = (await server.request('/status')).body.controllers;
  await server.run('update_port_forward', { ...EDIT, controller: controllers[0] });
  server.simulator.faults.add({ write: true, status: 400 });
  const changes = [
    {
      tool: 'create_firewall_group',
      arguments: { name: 'Mail', group_type: 'port-group', members: ['25'] },
    },
  ];
  await expect(server.run('apply_changes', { changes, controllers })).rejects.toThrow(
    /returned 400/,
  );
  await eventually(() => expect(tries).toBeGreaterThanOrEqual(2));

  const dueWork = server.app.get(DueWork);
  const stored = async () =>
    (await dueWork.scheduled('approval notice')).size +
    (await dueWork.scheduled('stop notice')).size;
  expect(await stored()).toBe(2);
  isAway = false;
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  await eventually(async () => {
    await dueWork.runDue();
    expect(await stored()).toBe(0);
  });
  expect(heard.map(({ event }) => event).toSorted()).toEqual([
    'change.pending_approval',
    'rollout.stopped',
  ]);
  expect(heard.find(({ steps }) => steps)).toMatchObject({
    ...EDITED,
    steps: [{ sentence: EDITED.title }],
  });
});
