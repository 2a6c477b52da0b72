import { once } from 'node:events';
import { existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, it } from 'vitest';
import { WebSocket } from 'ws';
import { CLASSIC, cookieOf, wire } from './wire.js';

describe('UniFi OS', () => {
  it('answers strangers only on its public routes', async () => {
    const { send } = await wire();
    for (const path of ['/', '/api/system', '/api/apps']) {
      expect((await send('GET', path, undefined, {})).status).toBe(200);
    }
    const refused = { status: 401, body: 'Unauthorized' };
    expect(
      await send('GET', `${CLASSIC}/stat/sta`, undefined, { 'x-api-key': 'wrong' }),
    ).toMatchObject(refused);
    expect(await send('GET', '/api/firmware/update')).toMatchObject(refused);
    expect((await send('GET', '/proxy/network/api/s/Harbour/stat/sta')).body.meta.msg).toBe(
      'api.err.NoSiteContext',
    );
  });

  it('wants the CSRF token with a session, until the session ends', async () => {
    const { send, simulator } = await wire();
    const { username, password } = simulator;
    const { headers } = await send('POST', '/api/auth/login', { username, password }, {});
    const cookie = cookieOf(headers);
    const write = async (more = {}) =>
      (await send('POST', `${CLASSIC}/rest/usergroup`, { name: 'Slow' }, { cookie, ...more }))
        .status;
    const csrf = { 'x-csrf-token': headers['x-csrf-token'] };
    expect([await write(), await write(csrf)]).toEqual([403, 200]);
    simulator.faults.expireSessions();
    expect(await write(csrf)).toBe(401);
  });

  it('locks out after five failed logins', async () => {
    const { send } = await wire();
    const statuses: number[] = [];
    for (let attempt = 0; attempt < 6; attempt++) {
      statuses.push(
        (await send('POST', '/api/auth/login', { username: 'admin', password: 'no' }, {})).status,
      );
    }
    expect(statuses).toEqual([401, 401, 401, 401, 401, 429]);
  });

  it('sends events to a logged-in WebSocket and refuses an API key', async () => {
    const { send, simulator } = await wire();
    const { username, password, port, apiKey, certificate: ca } = simulator;
    const follow = (headers: Record<string, string>) =>
      new WebSocket(`wss://127.0.0.1:${port}/proxy/network/wss/s/default/events`, { ca, headers });
    await expect(once(follow({ 'x-api-key': apiKey }), 'open')).rejects.toThrow('401');
    const socket = follow({
      cookie: cookieOf((await send('POST', '/api/auth/login', { username, password })).headers),
    });
    await once(socket, 'open');
    simulator.state.network.emit([{ key: 'EVT_WU_Connected' }]);
    const [frame] = await once(socket, 'message');
    expect(JSON.parse(frame)).toEqual({
      meta: { rc: 'ok', message: 'events' },
      data: [{ key: 'EVT_WU_Connected' }],
    });
  });

  it('comes back on the same port with a new certificate', async () => {
    const { send, simulator } = await wire();
    await simulator.replaceCertificate();
    await expect(send('GET', '/')).rejects.toThrow(/certificate/);
  });
});

it('has no proxy prefix and no API key when standalone', async () => {
  const { send, simulator } = await wire({ standalone: true });
  const { username, password } = simulator;
  expect((await send('GET', '/')).status).toBe(302);
  expect((await send('GET', '/api/s/default/stat/sta')).body.meta.msg).toBe(
    'api.err.LoginRequired',
  );
  const cookie = cookieOf((await send('POST', '/api/login', { username, password })).headers);
  expect(
    (await send('GET', '/api/s/default/stat/sta', undefined, { cookie })).body.data,
  ).toHaveLength(20);
  expect((await send('GET', `${CLASSIC}/stat/sta`, undefined, { cookie })).status).toBe(404);
});

it('serves from a private folder when embedded, and removes it', async () => {
  const { rows, simulator } = await wire({ embedded: true });
  const folder = dirname(simulator.socketPath!);
  expect(await rows('stat/device')).toHaveLength(6);
  expect([simulator.port, simulator.accessPort, statSync(folder).mode & 0o777]).toEqual([
    0, 0, 0o700,
  ]);
  await simulator.close();
  expect(existsSync(folder)).toBe(false);
});
