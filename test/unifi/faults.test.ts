import { describe, expect, it } from 'vitest';
import type { Fault } from '../../src/simulator/index.js';
import { sendsUnknownField } from '../reference/exceptions.js';
import { eventually } from '../support/eventually.js';
import { hold } from '../support/hold.js';
import { connected, failureOf, GROUPS, NETWORKS, NEW_GROUP } from './harness.js';

const QUICK = { timeoutMs: 1_500 };
const KEY_ONLY = { UNIFI_OS_USERNAME: '', UNIFI_OS_PASSWORD: '' };

/** A fault, its message, the attempts that a read makes, and whether a write may have landed. */
const FAULTS: [string, Fault, RegExp, number, boolean][] = [
  ['502', { status: 502 }, /returned 502: Bad Gateway\. .*not running/, 3, true],
  ['503', { status: 503 }, /returned 503: .*starting or busy/, 3, true],
  ['504', { status: 504 }, /returned 504/, 3, true],
  ['500', { status: 500 }, /returned 500/, 1, true],
  ['429', { status: 429 }, /returned 429: .*rate limit/, 3, false],
  ['429 for an hour', { status: 429, headers: { 'retry-after': '3600' } }, /rate limit/, 1, false],
  ['400', { status: 400 }, /returned 400: api\.err\.Invalid$/, 1, false],
  [
    'rc: error with 200',
    { status: 200, body: { meta: { rc: 'error', msg: 'api.err.X' } } },
    /returned 200: api\.err\.X$/,
    1,
    false,
  ],
  ['HTML with 200', { html: true }, /web page/, 1, true],
  ['broken JSON', { status: 200, body: '{"data": [' }, /cut short or is not JSON/, 1, true],
  ['a redirect', { status: 302, headers: { location: '/manage' } }, /redirect/, 1, true],
  ['a cut-off reply', { cutOff: true }, /cut short/, 1, true],
  ['a dropped connection', { dropConnection: true }, /connection was lost/, 3, true],
  ['no answer', { hang: true }, /timed out/, 1, true],
];

describe('a console in trouble', () => {
  it.each(FAULTS)('%s', async (_, fault, message, attempts, mayHaveLanded) => {
    const { unifi, simulator, seen } = await connected(KEY_ONLY);
    const limit = fault.hang ? QUICK : {};
    await unifi.get('network', NETWORKS);
    const remove = simulator.faults.add({ ...fault, path: GROUPS });

    const [read, write] = await Promise.all([
      failureOf(unifi.get('network', GROUPS, limit)),
      failureOf(unifi.send('network', GROUPS, { ...NEW_GROUP, ...limit })),
    ]);
    expect(read.message).toContain(`UniFi GET /proxy/network${GROUPS} `);
    expect(read.message).toMatch(message);
    expect(write.message).toMatch(message);
    expect([read.failure.mayHaveLanded, write.failure.mayHaveLanded]).toEqual([
      false,
      mayHaveLanded,
    ]);
    expect(simulator.requests.filter((request) => request.write)).toHaveLength(1);
    expect(seen(GROUPS)).toBe(attempts + 1);

    remove();
    expect(await unifi.get('network', GROUPS)).toHaveProperty('data');
  });

  it('is read again after the wait that it asks for', async () => {
    const { unifi, simulator, seen } = await connected();
    simulator.faults.add({
      path: NETWORKS,
      times: 1,
      status: 429,
      headers: { 'retry-after': '1' },
    });
    const began = performance.now();
    expect(await unifi.get('network', NETWORKS)).toHaveProperty('data');
    expect(performance.now() - began).toBeGreaterThan(900);
    expect(seen(NETWORKS)).toBe(2);
  });

  it('takes no write while gone, and serves again when back', async () => {
    const { unifi, simulator, registry } = await connected();
    await simulator.faults.gone();
    const { message, failure } = await failureOf(unifi.send('network', GROUPS, NEW_GROUP));
    expect(message).toMatch(/cannot reach 127\.0\.0\.1:\d+ .*ECONNREFUSED/);
    expect(failure.mayHaveLanded).toBe(false);
    expect(await registry.describe('default')).toMatchObject({ reachable: false });
    await simulator.faults.back();
    expect(await registry.describe('default')).toMatchObject({ reachable: true });
  });

  it('never gets a write that ran out of time in the queue', async () => {
    const { unifi, simulator, seen } = await connected(KEY_ONLY);
    const release = hold(simulator, { path: NETWORKS });
    const busy = Array.from({ length: 32 }, (_, n) =>
      unifi.get('network', NETWORKS, { query: { n } }),
    );
    await eventually(() => expect(seen(NETWORKS)).toBe(32));
    const write = await failureOf(unifi.send('network', GROUPS, { ...NEW_GROUP, timeoutMs: 20 }));
    expect(write.failure).toEqual({ timedOut: true, mayHaveLanded: false });
    release();
    await Promise.all(busy);
    expect(JSON.stringify(await unifi.get('network', GROUPS))).not.toContain('Printers');
  });

  it('has a bounded queue, which drains', async () => {
    const { unifi, simulator } = await connected(KEY_ONLY);
    const remove = simulator.faults.add({ hang: true });
    const failures = await Promise.all(
      Array.from({ length: 1_100 }, (_, n) =>
        failureOf(unifi.get('network', NETWORKS, { query: { n }, ...QUICK })),
      ),
    );
    expect(
      failures.filter(({ message }) => message.includes('already wait')).length,
    ).toBeGreaterThan(60);
    remove();
    expect(await unifi.get('network', NETWORKS)).toHaveProperty('data');
  });

  it('cannot send more than the limit', async () => {
    const { unifi, simulator } = await connected(KEY_ONLY);
    simulator.faults.add({
      path: NETWORKS,
      times: 1,
      status: 200,
      body: Buffer.alloc(129 * 2 ** 20),
    });
    await expect(unifi.get('network', NETWORKS)).rejects.toThrow('over the limit of 128 MB');
    expect(await unifi.get('network', NETWORKS)).toHaveProperty('data');
  });

  it('gives no empty reply or web page as data or as a picture', async () => {
    const { unifi, simulator } = await connected(KEY_ONLY);
    simulator.faults.add({ path: NETWORKS, status: 200, body: '' });
    simulator.faults.add({ path: '/snapshot', html: true });
    await expect(unifi.get('network', NETWORKS)).rejects.toThrow('an empty reply');
    await expect(unifi.download('protect', '/snapshot')).rejects.toThrow('web page');
  });
});

describe('error messages', () => {
  it("mask the request's secrets, even across the cut, and quote only known fields", async () => {
    const { unifi, simulator } = await connected();
    sendsUnknownField('x_passphrase');
    const secret = 'correct horse battery';
    const message = `bad\n${secret} for ${simulator.apiKey} ${'x'.repeat(160)}${secret}${'y'.repeat(99)}`;
    simulator.faults.add({
      write: true,
      status: 400,
      body: { code: 'api.bad', message, echo: 'unknown field' },
    });
    const error = await failureOf(
      unifi.send('network', GROUPS, { method: 'POST', body: { x_passphrase: secret } }),
    );
    expect(error.message).toMatch(
      /^UniFi POST \S+ returned 400: api\.bad: (?=bad \[REDACTED\] for \[REDACTED\] ).{200}$/,
    );
    expect(error.message).not.toMatch(/corr|unknown field/);
    expect(error.failure).toMatchObject({ status: 400, code: 'api.bad' });
  });

  it('treat an Access code as a failure whatever the status, and name the token on a 401', async () => {
    const { unifi, simulator } = await connected({ UNIFI_ACCESS_API_KEY: 'wrong' });
    const doors = '/api/v1/developer/doors';
    simulator.faults.add({
      path: doors,
      times: 1,
      status: 200,
      body: { code: 'CODE_PARAMS_INVALID', msg: 'No.' },
    });
    await expect(unifi.get('access', doors)).rejects.toThrow(
      `UniFi GET ${doors} returned 200: CODE_PARAMS_INVALID: No.`,
    );
    await expect(unifi.get('access', doors)).rejects.toThrow(/401.*UNIFI_ACCESS_API_KEY/);
  });
});
