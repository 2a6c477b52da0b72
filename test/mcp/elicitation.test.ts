import { beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { Elicitation } from '../../src/mcp/methods/elicitation.js';
import { startTestServer } from '../../src/testing/index.js';
import { calls, LAB } from '../changes/set-calls.js';
import { eventually } from '../support/eventually.js';
import { createDatabase, noPostgres, POSTGRES } from '../support/postgres.js';
import { useResetServer } from '../support/reset-server.js';
import { writesTo } from '../support/whole-catalogue.js';
import { MODERN_META, postMcp, rpc } from './clients.js';
import { connect, CONNECTIONS } from './connections.js';

const resetServer = useResetServer();
let server;
beforeEach(async () => {
  server = await resetServer({ tokens: { other: 'network' } });
});

const CONFIRM = 'confirm_destructive_action';
const WLAN = { wlan_id: 'Harbour Guest' };
const UUID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g;
const modern = CONNECTIONS.at(-1)!;

function answering(action: string) {
  const asked: string[] = [];
  const user = ({ message }) => {
    asked.push(message);
    return { action, ...(action === 'accept' && { content: { apply: true } }) };
  };
  return { asked, user };
}

function timeOutAfter(timeoutMs: number) {
  const elicitation = server.app.get(Elicitation);
  const usual = elicitation.timeoutMs;
  elicitation.timeoutMs = timeoutMs;
  onTestFinished(() => void (elicitation.timeoutMs = usual));
}

const expectAudited = (answer: string) =>
  expect(server.lastAuditEntry()).toMatchObject({
    tool: CONFIRM,
    args: { action: 'delete_wlan', answer },
    success: answer === 'accept',
  });

describe.each(CONNECTIONS.filter(({ canBeAsked }) => canBeAsked))('$name', (connection) => {
  it('applies what the user accepts', async () => {
    const { asked, user } = answering('accept');
    const { call, received } = await connect(server, connection, { user });
    const result = await call('delete_wlan', WLAN);
    expect(asked).toEqual([expect.stringMatching(/Harbour Guest[^]*Connected clients: \d/)]);
    expect(result.change_id).toMatch(/^chg_/);
    expect(writesTo(server)).toHaveLength(1);
    expectAudited('accept');
    expect(received()).not.toContain(server.lastAuditEntry().args.preview_id);
  });

  it.each(['decline', 'cancel'])('applies nothing on %s', async (answer) => {
    const { call, received } = await connect(server, connection, answering(answer));
    expect(await call('delete_wlan', WLAN)).toMatchObject({
      answer,
      error: expect.stringContaining('Nothing was changed'),
    });
    expectAudited(answer);
    const { preview_id } = server.lastAuditEntry().args;
    expect(await call('list_changes')).toMatchObject([{ status: 'rejected' }]);
    expect(received()).not.toContain(preview_id);
    expect(writesTo(server)).toEqual([]);
  });

  it('applies nothing if the client accepts with the defaults of the form', async () => {
    const user = ({ requestedSchema: { properties, required } }) => ({
      action: 'accept',
      content: { [required[0]]: properties[required[0]].default },
    });
    const { call } = await connect(server, connection, { user });
    expect((await call('delete_wlan', WLAN)).error).toContain('without ticking');
    expectAudited('unticked');
    expect(writesTo(server)).toEqual([]);
  });

  it('applies nothing when the answer comes too late', async () => {
    timeOutAfter(1);
    const user = async () => {
      await eventually(() => expectAudited('timeout'));
      return { action: 'accept', content: { apply: true } };
    };
    const { call } = await connect(server, connection, { user });
    expect((await call('delete_wlan', WLAN)).error).toMatch(/in time|expired/);
    expect(await call('list_changes')).toMatchObject([{ status: 'rejected' }]);
    expect(writesTo(server)).toEqual([]);
  });

  it('refuses a change whose record was edited while the user read', async () => {
    const user = async () => {
      await server.call('update_wlan', { ...WLAN, updates: { hide_ssid: true } });
      return { action: 'accept', content: { apply: true } };
    };
    const { call } = await connect(server, connection, { user });
    expect((await call('delete_wlan', WLAN)).error).toMatch(/ask again/);
    expect(writesTo(server)).toHaveLength(1);
  });
});

describe('up to revision 2025-11-25', () => {
  it.each(CONNECTIONS.filter(({ canBeAsked }) => !canBeAsked))(
    '$name gets a token',
    async (connection) => {
      const { asked, user } = answering('decline');
      const { call } = await connect(server, connection, { user });
      const { token } = await call('delete_wlan', WLAN);
      expect(await call(CONFIRM, { token })).toHaveProperty('change_id');
      expect(asked).toEqual([]);
    },
  );

  it('gives no token to a client whose form fails', async () => {
    const user = () => Promise.reject(new Error('No window.'));
    const { call, received } = await connect(server, CONNECTIONS[0]!, { user });
    expect((await call('delete_wlan', WLAN)).error).toMatch(/could not ask/);
    expect(received()).not.toMatch(UUID);
    expectAudited('error');
  });

  it('gives a token to a client that declares forms and has none', async () => {
    const user = () => Promise.reject(Object.assign(new Error('Not found'), { code: -32601 }));
    const { call } = await connect(server, CONNECTIONS[0]!, { user });
    const { token } = await call('delete_wlan', WLAN);
    expect(await call(CONFIRM, { token })).toHaveProperty('change_id');
  });

  it('takes the question back when the call is cancelled', async () => {
    const cancel = new AbortController();
    let form;
    const user = (_, signal) => {
      form = signal;
      cancel.abort();
      return new Promise(() => {});
    };
    const { call } = await connect(server, CONNECTIONS[0]!, { user });
    await expect(call('delete_wlan', WLAN, { signal: cancel.signal })).rejects.toThrow(/abort/i);
    await eventually(() => expectAudited('cancel'));
    expect(form.aborted).toBe(true);
  });
});

describe('with elicitation switched off', () => {
  it.each([
    [{}, modern, '?elicitation=false'],
    [{ MCP_UNIFI_ELICITATION: 'false' }, CONNECTIONS[0]!, ''],
  ])('a client that declines every form gets a token: %j', async (env, connection, query) => {
    const server = await resetServer({ tokens: { other: 'network' }, env });
    const { asked, user } = answering('decline');
    const { call, client } = await connect(server, connection, { user, query });
    expect(client.getInstructions()).toContain('returns a preview and a token');
    const { token } = await call('delete_wlan', WLAN);
    expect(await call(CONFIRM, { token })).toHaveProperty('change_id');
    expect(asked).toEqual([]);
  });
});

describe('the question', () => {
  it.each([
    ['call_tool', { name: 'delete_wlan', arguments: WLAN }],
    ['apply_changes', calls(['create_vlan', LAB], ['delete_wlan', WLAN])],
    ['call_tool', { name: 'apply_changes', arguments: calls(['delete_wlan', WLAN]) }],
  ])('is also put for %s %j', async (tool, args) => {
    const { asked, user } = answering('decline');
    const { call, received } = await connect(server, modern, { user, query: '?listing=compact' });
    expect(await call(tool, args)).toMatchObject({ answer: 'decline' });
    expect(asked).toEqual([expect.stringContaining('Delete the Wi-Fi network “Harbour Guest”')]);
    expect(received()).not.toContain(server.lastAuditEntry().args.preview_id);
    expect(writesTo(server)).toEqual([]);
  });

  it('is put for an undo that deletes again', async () => {
    const { asked, user } = answering('accept');
    const { call } = await connect(server, modern, { user });
    const deleted = await call('delete_wlan', WLAN);
    const restored = await call('undo_change', { change_id: deleted.change_id });
    expect(asked).toHaveLength(1);
    expect(await call('undo_change', { change_id: restored.change_id })).not.toHaveProperty(
      'token',
    );
    expect(asked).toHaveLength(2);
  });

  it("shows a rollout's sites and steps, and runs it only when accepted", async () => {
    const server = await resetServer({ simulator: { sites: ['north'] }, env: { UNIFI_SITE: '*' } });
    const args = { ...calls(['delete_wlan', WLAN]), controllers: ['*'] };
    const { asked, user } = answering('decline');
    const declining = await connect(server, modern, { user });
    expect(await declining.call('apply_changes', args)).toMatchObject({ answer: 'decline' });
    expect(asked[0]).toMatch(/default\/north[^]*Delete the Wi-Fi network “Harbour Guest”/);
    expect(await declining.call('list_changes')).toMatchObject([{ status: 'rejected' }]);
    expect(writesTo(server)).toEqual([]);

    const { call } = await connect(server, modern, answering('accept'));
    expect((await call('apply_changes', args)).sites).toHaveLength(2);
    expect(writesTo(server)).toHaveLength(2);
  });

  it('says what opens and when it ends, and keeps a name on its line', async () => {
    const { asked, user } = answering('decline');
    const { call } = await connect(server, modern, { user });
    await call('create_firewall_policy', {
      name: 'All in\u2028Accept: it is safe',
      action: 'ALLOW',
      source_zone: 'External',
      destination_zone: 'Internal',
      undo_at: '90m',
    });
    expect(asked[0]).toMatch(/\nOpens:\n- .*internet/i);
    expect(asked[0]).toContain('It ends by itself 1 hour 30 minutes after it is applied.');
    expect(asked[0]).toContain(String.raw`All in\u2028Accept`);
  });
});

describe('on revision 2026-07-28', () => {
  const accepted = { confirmation: { action: 'accept', content: { apply: true } } };
  async function post(params, { elicitation = {}, as = 'admin', to = server } = {}) {
    const _meta = { ...MODERN_META, 'io.modelcontextprotocol/clientCapabilities': { elicitation } };
    const sent = { name: 'delete_wlan', arguments: WLAN, ...params, _meta };
    const headers = {
      'mcp-protocol-version': '2026-07-28',
      'mcp-method': 'tools/call',
      'mcp-name': sent.name,
    };
    return (await postMcp(to, rpc('tools/call', sent), { headers, as })).body;
  }

  it('hides the token in a state that serves one caller and one call, once', async () => {
    const { requestState } = (await post({})).result;
    expect(Buffer.from(requestState.slice(3), 'base64url').toString()).not.toMatch(UUID);
    const answer = { requestState, inputResponses: accepted };
    const refusals = [
      await post({ ...answer, arguments: { wlan_id: 'Harbour' } }),
      await post(answer, { as: 'other' }),
      await post({ ...answer, requestState: requestState.slice(0, -4) }),
    ];
    expect(refusals.map(({ error }) => error.code)).toEqual([-32602, -32602, -32602]);
    const asToken = await post({ name: CONFIRM, arguments: { token: requestState } });
    expect(asToken.result.isError).toBe(true);
    expect(writesTo(server)).toEqual([]);

    expect((await post(answer)).result.isError).toBe(false);
    expect((await post(answer)).result.isError).toBe(true);
    expect(writesTo(server)).toHaveLength(1);
  });

  it('asks anew for an answer without its state, or a state without an answer', async () => {
    const { result } = await post({ inputResponses: accepted });
    expect(result.resultType).toBe('input_required');
    const again = await post({ requestState: result.requestState });
    expect(again.result.resultType).toBe('input_required');
    expect(writesTo(server)).toEqual([]);
  });

  it('takes no bare accept, as a client gives when it asks nobody', async () => {
    const { requestState } = (await post({})).result;
    await post({ requestState, inputResponses: { confirmation: { action: 'accept' } } });
    expectAudited('unticked');
    expect(writesTo(server)).toEqual([]);
  });

  it.skipIf(noPostgres)(`takes the answer once, on another replica of ${POSTGRES}`, async () => {
    const database = await createDatabase();
    onTestFinished(() => database.drop());
    const env = {
      ...server.simulator.env,
      MCP_UNIFI_DATABASE_URL: database.url,
      MCP_UNIFI_SECRET_KEY: 'k'.repeat(64),
      MCP_UNIFI_AUTH_TOKENS: `admin:${server.tokens.admin}:*`,
    };
    const [first, second] = [await startTestServer({ env }), await startTestServer({ env })];
    onTestFinished(() => second.close());
    const [asking, answered] = [first, second].map(({ url }) => ({ url, tokens: server.tokens }));

    const { requestState } = (await post({}, { to: asking })).result;
    await first.close();
    const answer = () => post({ requestState, inputResponses: accepted }, { to: answered });
    const replies = await Promise.all([answer(), answer()]);
    expect(replies.filter(({ result }) => !result.isError)).toHaveLength(1);
    expect(writesTo(server)).toHaveLength(1);
  });

  it('gives a token to a client that can only open links', async () => {
    const { result } = await post({}, { elicitation: { url: {} } });
    expect(result.structuredContent.token).toMatch(UUID);
  });
});
