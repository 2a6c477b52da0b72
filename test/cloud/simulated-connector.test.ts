import { once } from 'node:events';
import { afterAll, beforeAll, beforeEach, expect, it, vi } from 'vitest';
import { WebSocket } from 'ws';
import { type SimulatedCloud, startCloud } from '../../src/simulator/index.js';

const SITES = '/proxy/network/api/self/sites';
let now = 0;
let cloud: SimulatedCloud;
beforeAll(async () => {
  cloud = await startCloud({ consoles: 500, offline: 20, timeoutMs: 30, now: () => now });
});
afterAll(() => cloud.close());
beforeEach(() => cloud.reset());

const urlOf = (path: string, index = 0) =>
  `${cloud.url}/v1/connector/consoles/${cloud.consoles[index]!.id}${path}`;
const ask = (path: string, { index = 0, key = cloud.apiKey, ...init }: any = {}) =>
  fetch(urlOf(path, index), { ...init, headers: { 'x-api-key': key } });

it('makes only the consoles that are asked', async () => {
  expect((await ask('/network/integration/v1/sites')).status).toBe(200);
  expect(cloud.consoles.filter(({ isMade }) => isMade)).toHaveLength(1);
});

it.for([
  ['a wrong key', SITES, { key: 'wrong' }, 403],
  ["the console's own route", '/api/system', {}, 403],
  ['Access', '/proxy/access/api/v2/doors', {}, 403],
  ['an offline console', SITES, { index: 499 }, 408],
] as const)('refuses %s in its own form', async ([, path, options, status]) => {
  expect(await (await ask(path, options)).json()).toMatchObject({ httpStatusCode: status });
});

it('drops a WebSocket', async () => {
  const socket = new WebSocket(urlOf('/proxy/protect/ws/updates'), {
    headers: { 'x-api-key': cloud.apiKey },
  });
  await expect(once(socket, 'open')).rejects.toThrow('404');
});

it("refuses a console's 101st request of a minute, and says for how long", async () => {
  for (let sent = 0; sent < 100; sent += 1)
    expect((await ask('/proxy/network/status')).status).toBe(200);
  now += 45_000;
  const refused = await ask(SITES);
  expect([refused.status, refused.headers.get('retry-after')]).toEqual([429, '15']);
  expect((await ask(SITES, { index: 1 })).status).toBe(200);
  now += 15_000;
  expect((await ask(SITES)).status).toBe(200);
});

it('lets a slow write land after its 408', async () => {
  const { simulator } = cloud.first;
  const before = simulator.snapshot();
  let release!: (value?: unknown) => void;
  simulator.faults.add({ until: new Promise((resolve) => (release = resolve)) });
  const write = { method: 'POST', body: JSON.stringify({ name: 'Slow' }) };
  expect((await ask('/proxy/network/api/s/default/rest/usergroup', write)).status).toBe(408);
  expect(simulator.snapshot()).toEqual(before);
  release();
  await vi.waitFor(() => expect(simulator.snapshot()).not.toEqual(before));
});
