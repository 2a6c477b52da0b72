import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { Callers } from '../../src/auth/caller.js';
import { Credentials } from '../../src/auth/credentials.js';
import { LOCAL_OPERATOR } from '../../src/auth/local-operator.js';
import { TokenAdmin } from '../../src/auth/tokens/token-admin.js';
import { Store } from '../../src/store/store.js';
import { startTestServer, type TestServer } from '../../src/testing/index.js';
import { send, statusWith } from './requests.js';

let server: TestServer;

const asAdmin = (route: string, body?: unknown) => send(server, server.tokens.admin, route, body);
const callerBehind = async (token: string) => (await server.app.get(Credentials).identify(token))!;

async function issue(
  name: string,
  scope: string,
  { by = server.tokens.admin, ...more }: Record<string, string> = {},
) {
  const { status, body } = await send(server, by, 'POST /tokens', { name, scope, ...more });
  expect(status, body.error).toBe(201);
  return body.token as string;
}

beforeAll(async () => {
  server = await startTestServer({
    env: { MCP_UNIFI_RATE_LIMIT: '1000000/min' },
    tokens: { deputy: 'network|!network/update_wlan|admin' },
  });
});

afterAll(() => server.close());

describe('an issued token', () => {
  it('works at once, within its scope, and its secret is kept nowhere', async () => {
    const token = await issue('Viewer', 'Protect.read');
    expect(token).toMatch(/^mcpu_[\w-]{43}$/);
    expect((await send(server, token, 'POST /tools/list_cameras', {})).status).toBe(200);
    expect((await send(server, token, 'POST /tools/list_clients', {})).status).toBe(404);
    for (const secret of [token, server.tokens.deputy]) {
      expect((await asAdmin(`DELETE /tokens/${secret}`)).status).toBe(404);
    }

    const { body: listed } = await asAdmin('GET /tokens');
    expect(listed).toContainEqual(
      expect.objectContaining({
        client_id: 'Viewer',
        scope: 'protect.read',
        state: 'active',
        created_by: 'admin',
        last_used_at: expect.stringMatching(/Z$/),
      }),
    );
    const stored = readdirSync(server.dataDir, { withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => readFileSync(join(server.dataDir, entry.name), 'latin1'));
    expect(stored.join()).toContain('Viewer');
    expect(stored.join() + JSON.stringify(listed)).not.toContain(token);
    expect(stored.join()).not.toContain(server.tokens.deputy);
  });

  it('fails no call while it is rotated under load', async () => {
    let token = await issue('busy', 'network.read');
    const done = new AbortController();
    const statuses = new Set<number>();
    const load = Array.from({ length: 6 }, async () => {
      while (!done.signal.aborted)
        statuses.add((await send(server, token, 'POST /tools/list_wlans', {})).status);
    });
    for (let round = 0; round < 3; round++) {
      const { body } = await asAdmin('POST /tokens/busy/rotate', { grace: '1h' });
      await sleep(100);
      token = body.token;
      await sleep(400);
    }
    done.abort();
    await Promise.all(load);
    expect([...statuses]).toEqual([200]);
  });

  it('loses its old secret when the grace ends, and at once without one', async () => {
    const first = await issue('turning', 'network');
    const second = (await asAdmin('POST /tokens/turning/rotate')).body.token;
    expect(await statusWith(server, first)).toBe(403);
    const third = (await asAdmin('POST /tokens/turning/rotate', { grace: '200ms' })).body.token;
    await sleep(250);
    expect([await statusWith(server, second), await statusWith(server, third)]).toEqual([403, 200]);
  });

  it('ends with both secrets when revoked, and a successor of its name is someone else', async () => {
    const old = await issue('leaver', 'network');
    const caller = await callerBehind(old);
    const rotated = (await asAdmin('POST /tokens/leaver/rotate', { grace: '1h' })).body.token;
    expect(await server.app.get(Callers).current(caller)).toMatchObject({ key: caller.key });
    expect((await asAdmin('DELETE /tokens/leaver')).body.state).toBe('revoked');
    expect((await asAdmin('POST /tokens/leaver/rotate')).status).toBe(409);
    await issue('leaver', 'network');

    expect([await statusWith(server, old), await statusWith(server, rotated)]).toEqual([403, 403]);
    expect(await server.app.get(Callers).current(caller)).toBeUndefined();
    const entries = (await server.auditEntries()).filter((entry) => entry.args.name === 'leaver');
    expect(entries.map((entry) => `${entry.client_id} ${entry.tool} ${entry.success}`)).toEqual([
      'admin token.create true',
      'admin token.rotate true',
      'admin token.revoke true',
      'admin token.rotate false',
      'admin token.create true',
    ]);
  });

  it('expires', async () => {
    const token = await issue('brief', 'network', { expires: '100ms' });
    await sleep(150);
    expect(await statusWith(server, token)).toBe(403);
    expect((await asAdmin('GET /tokens/brief')).body).toMatchObject({
      state: 'expired',
      tools: [],
    });
  });

  it('is refused while its table cannot be read, unlike a configured one', async () => {
    const token = await issue('stranded', 'network');
    const { db } = server.app.get(Store);
    await sql`alter table issued_tokens rename to away`.execute(db);
    await sleep(1000);
    const during = [await statusWith(server, token), await statusWith(server, server.tokens.admin)];
    await sql`alter table away rename to issued_tokens`.execute(db);
    expect(during).toEqual([503, 200]);
    expect(await statusWith(server, token)).toBe(200);
  });
});

describe('issuing', () => {
  it.each<[Record<string, unknown>, number, string]>([
    [{ name: 'DEPUTY' }, 409, 'already a token'],
    [{ name: 'client-3' }, 400, 'reserved'],
    [{ name: 'oauth:app' }, 400, 'letters, digits'],
    [{ name: 'аdmin' }, 400, 'letters, digits'],
    [{ scope: '*|!netwrok' }, 400, 'unknown module'],
    [{ scope: '!network' }, 400, 'allows nothing'],
    [{ scope: ['network'] }, 400, 'scope must be a string'],
    [{ expires: '30' }, 400, 'duration'],
    [{ expires: '3 fortnights' }, 400, 'duration'],
    [{ expires: '0d' }, 400, 'cannot be zero'],
    [{ expiry: '30d' }, 400, 'expiry'],
  ])('refuses %j', async (fields, status, error) => {
    const reply = await asAdmin('POST /tokens', { name: 'new', scope: 'network', ...fields });
    expect(reply).toMatchObject({ status, body: { error: expect.stringContaining(error) } });
  });

  it('gives a name to one of several who ask at once', async () => {
    const replies = await Promise.all(
      [1, 2, 3].map(() => asAdmin('POST /tokens', { name: 'race', scope: 'network' })),
    );
    expect(replies.map((reply) => reply.status).sort()).toEqual([201, 409, 409]);
  });

  it('never reaches beyond what the admin holds', async () => {
    const asDeputy = async (route: string, body?: unknown) =>
      (await send(server, server.tokens.deputy, route, body)).status;
    const wide = await issue('wide', '*');
    for (const scope of ['protect', 'network', 'network.read|approve']) {
      expect(await asDeputy('POST /tokens', { name: 'wider', scope }), scope).toBe(403);
    }
    expect([
      await asDeputy('POST /tokens/wide/rotate'),
      await asDeputy('DELETE /tokens/wide'),
    ]).toEqual([403, 403]);
    expect((await server.auditEntries()).at(-1)).toMatchObject({
      client_id: 'deputy',
      tool: 'token.revoke',
      denied_by: 'scope',
    });
    expect(await statusWith(server, wide)).toBe(200);
    expect(
      await asDeputy('POST /tokens', { name: 'narrow', scope: 'network|!network/update_*' }),
    ).toBe(201);
  });

  it("never reaches beyond the admin's own expiry", async () => {
    await issue('lasting', 'network');
    const by = await issue('temp', '*|admin', { expires: '1h' });
    await issue('temps-child', 'network', { by });
    const expiryOf = async (name: string) => (await asAdmin(`GET /tokens/${name}`)).body.expires_at;
    expect(await expiryOf('temp')).toMatch(/Z$/);
    expect(await expiryOf('temps-child')).toBe(await expiryOf('temp'));
    expect((await send(server, by, 'POST /tokens/lasting/rotate')).status).toBe(403);
  });

  it('counts a token as everyone who has seen its secret, but for the local operator', async () => {
    const root = await server.app
      .get(TokenAdmin)
      .create(LOCAL_OPERATOR, { name: 'root', scope: '*|admin' });
    const middle = await issue('middle', '*|admin', { by: root.token });
    await issue('leaf', 'network.read', { by: middle });
    const { token } = (await send(server, server.tokens.deputy, 'POST /tokens/leaf/rotate')).body;
    expect((await callerBehind(token)).parties).toEqual([
      'client:leaf',
      'client:middle',
      'client:root',
      'client:deputy',
    ]);
  });

  it('explains a scope before it is issued', async () => {
    const { body } = await send(server, server.tokens.deputy, 'POST /tokens/explain', {
      scope: 'protect/list_cameras|admin',
    });
    expect(body).toMatchObject({
      roles: ['admin'],
      tools: [
        { name: 'list_cameras', module: 'protect', effect: 'read', controllers: ['default'] },
      ],
      excess: expect.stringContaining('more than you hold'),
    });
  });
});
