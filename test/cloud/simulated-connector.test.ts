import { once } from 'node:events';
import { afterAll, beforeAll, beforeEach, expect, it, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { type SimulatedCloud, startCloud } from '../../src/simulator/index.js';
import { eventually } from '../support/eventually.js';
import { hold } from '../support/hold.js';

const SITES = '/proxy/network/api/self/sites';
let now = 0;
let cloud: SimulatedCloud;
beforeAll(async () => {
  cloud = await startCloud({ consoles: 500, offline: 20, now: () => now });
});
afterAll(() => cloud.close());
beforeEach(() => cloud.reset());

const urlOf = (path: string, index = 0, { url, consoles } = cloud) =>
  `${url}/v1/connector/consoles/${consoles[index]!.id}${path}`;
const ask = (path: string, { via = cloud, index = 0, key = via.apiKey, ...init }: any = {}) =>
  fetch(urlOf(path, index, via), { ...init, headers: { 'x-api-key': key } });

/** Only for requests that are meant to time out, since a busy machine can delay any reply so long. */
async function impatientCloud() {
  const via = await startCloud({ consoles: 2, offline: 1, timeoutMs: 30 });
  onTestFinished(() => via.close());
  return via;
}

it('makes only the consoles that are asked', async () => {
  expect((await ask('/network/integration/v1/sites')).status).toBe(200);
  expect(cloud.consoles.filter(({ isMade }) => isMade)).toHaveLength(1);
});

it.for([
  ['a wrong key', SITES, { key: 'wrong' }, 403],
  ["the console's own route", '/api/system', {}, 403],
  ['Access', '/proxy/access/api/v2/doors', {}, 403],
] as const)('refuses %s in its own form', async ([, path, options, status]) => {
  expect(await (await ask(path, options)).json()).toMatchObject({ httpStatusCode: status });
});

it('answers for an offline console in its own form', async () => {
  const reply = await ask(SITES, { via: await impatientCloud(), index: 1 });
  expect(await reply.json()).toMatchObject({ httpStatusCode: 408 });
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
  const via = await impatientCloud();
  const { simulator } = via.first;
  const before = simulator.snapshot();
  const release = hold(simulator);
  const write = { via, method: 'POST', body: JSON.stringify({ name: 'Slow' }) };
  expect((await ask('/proxy/network/api/s/default/rest/usergroup', write)).status).toBe(408);
  expect(simulator.snapshot()).toEqual(before);
  release();
  await eventually(() => expect(simulator.snapshot()).not.toEqual(before));
});
