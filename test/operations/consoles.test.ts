import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import type { Fault } from '../../src/simulator/index.js';
import { eventually } from '../support/eventually.js';
import { type AtEnd, Installation, newGroup, simulate } from './installation.js';
import { expectEachOnce, takeWrites } from './load.js';

const FAULTS: [Fault, RegExp][] = [
  [{ status: 502 }, /returned 502/],
  [{ status: 503 }, /returned 503/],
  [{ html: true }, /web page/],
  [{ status: 429 }, /rate limit/],
  [{ cutOff: true }, /cut short/],
  [{ dropConnection: true }, /connection was lost/],
];

async function twoConsoles(atEnd: AtEnd) {
  const [sick, well] = await Promise.all([simulate({}, atEnd), simulate({}, atEnd)]);
  const env = { MCP_UNIFI_CONTROLLERS_FILE: 'controllers.yaml', MCP_UNIFI_CACHE_TTL_MS: '0' };
  const site = new Installation(env, atEnd);
  const entries = Object.entries({ sick, well }).map(([name, { host, port, apiKey }]) => ({
    name,
    host,
    port,
    api_key: apiKey,
  }));
  writeFileSync(join(site.folder, 'controllers.yaml'), JSON.stringify(entries));
  const server = await site.serve();
  let serial = 0;
  const read = (controller: string) => server.call('list_port_forwards', { controller });
  const write = (controller: string) =>
    server.call('create_firewall_group', { controller, ...newGroup(`Group ${serial++}`) });
  const expectServed = async (controller: string) => {
    const answers = [read(controller), write(controller), server.request('GET /health/ready')];
    expect((await Promise.all(answers)).map(({ status }) => status)).toEqual([200, 200, 200]);
  };
  return { sick, site, server, read, write, expectServed };
}

// Side by side, since both wait for retries and deadlines.
it.concurrent(
  'names what ails a console, serves the other, and recovers without a restart',
  async (test) => {
    const { sick, read, write, expectServed } = await twoConsoles(test.onTestFinished);
    const expectFailure = async (answer: Promise<any>, message: RegExp) => {
      const { status, body } = await answer;
      expect([status, body.error]).toEqual([502, expect.stringMatching(message)]);
    };

    for (const [fault, message] of FAULTS) {
      const heal = sick.faults.add(fault);
      await Promise.all([expectFailure(read('sick'), message), expectServed('well')]);
      heal();
      sick.faults.add({ ...fault, write: true, times: 1 });
      // A write whose reply alone was lost is found by a read, and so succeeds.
      const landed = fault.cutOff ?? fault.dropConnection;
      expect((await write('sick')).status).toBe(landed ? 200 : 502);
      await expectServed('sick');
    }

    await sick.faults.gone();
    await expectFailure(read('sick'), /cannot reach/);
    await expectFailure(write('sick'), /cannot reach/);
    await expectServed('well');
    await sick.faults.back();
    await expectServed('sick');
    expectEachOnce(takeWrites(sick));
  },
);

it.concurrent(
  'lets no flood of calls to a console that hangs keep out the others',
  async (test) => {
    const { sick, site, read, write, expectServed } = await twoConsoles(test.onTestFinished);
    await expectServed('sick');
    sick.requests.length = 0;
    const heal = sick.faults.add({ hang: true });
    let ended = 0;
    const flood = Array.from({ length: 600 }, () => read('sick').finally(() => ended++));
    const late = write('sick');
    // Past the limit, calls are refused at once. The rest wait for their deadline.
    await eventually(() => expect(ended).toBeGreaterThanOrEqual(600 - 512));
    await expectServed('well');

    const answers = await Promise.all([...flood, late]);
    const outcomes = answers.map(({ status, body }) => `${status} ${body.error}`);
    expect(outcomes.filter((text) => !/^(504 .*timed out|503 .*at once)/.test(text))).toEqual([]);
    expect(takeWrites(sick)).toEqual([]);
    heal();
    await expectServed('sick');
    expect(await site.run(['audit', 'verify'])).toMatchObject({ code: 0 });
  },
);
