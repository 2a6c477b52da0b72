import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { SelftestRun } from '../../src/cli/selftest/run.js';
import { type SimulatedCloud, startCloud, startSimulator } from '../../src/simulator/index.js';
import { Cloud } from '../../src/unifi/cloud/cloud.js';
import { Cli } from '../support/cli.js';
import { useServer } from '../support/server.js';
import { rediscover } from './support.js';

describe('doctor', () => {
  let cloud: SimulatedCloud;
  let cli: Cli;
  beforeAll(async () => {
    cloud = await startCloud({ consoles: 2, offline: 1 });
    cli = new Cli(cloud.env);
  });
  afterAll(() => Promise.all([cli.close(), cloud.close()]));

  it('tries the key and each console, and names what the settings name in vain', async () => {
    const env = {
      UNIFI_CLOUD_CONSOLES: 'Customer 1,customer-2,nobody',
      MCP_UNIFI_AUTH_TOKENS: `shop:${'t'.repeat(40)}:network@later`,
    };
    const { code, stdout } = await cli.run(['doctor'], { env });
    expect(code).toBe(1);
    for (const line of [
      /^ok +cloud: .*Consoles: 2/m,
      /^failed +cloud: .*no console 'nobody'/m,
      /^ok +connector: .* 1 of 2/m,
      /^warning +\[customer-2\] connector: .*no contact/m,
      /^warning +tokens: .*network@later/m,
    ])
      expect(stdout).toMatch(line);
  });

  it('has selftest ask which console to try', async () => {
    const { code, stderr } = await cli.run(['selftest']);
    expect([code, stderr]).toEqual([
      2,
      expect.stringContaining('--controller: customer-1/default'),
    ]);
  });

  it('says when a local console is also in the account', async () => {
    const twin = await startSimulator({ identity: cloud.first.id });
    onTestFinished(() => twin.close());
    const { stdout } = await cli.runHere(['doctor'], { env: twin.env });
    expect(stdout.match(/'.*' are one site/g)).toEqual([
      "'default' and 'customer-1/default' are one site",
    ]);
  });
});

it('makes a token on a new data folder, beside one that is denied a console', async () => {
  const cloud = await startCloud({ consoles: 2 });
  const tokens = `staff:${'t'.repeat(40)}:network|!network@customer-1`;
  const cli = new Cli({ ...cloud.env, MCP_UNIFI_AUTH_TOKENS: tokens });
  onTestFinished(() => cloud.close());
  onTestFinished(() => cli.close());
  const made = await cli.runHere(['token', 'create', 'shop', '--scope', 'network@customer-2']);
  expect(made.code, made.stderr).toBe(0);
  const { stdout } = await cli.runHere(['token', 'explain', 'shop']);
  expect(stdout).toMatch(/^scope +network@customer-2/m);
  expect(stdout).not.toMatch(/^(roles|warnings)/m);
});

describe('selftest', () => {
  let now = Date.now();
  const server = useServer({
    env: { MCP_UNIFI_MODULES_ENABLED: 'network', MCP_UNIFI_CACHE_TTL_MS: '0' },
    cloud: { now: () => now },
  });

  it("waits for the cloud's rate limit, so that no read fails for it", async () => {
    await rediscover(server);
    Object.assign(server.app.get(Cloud).clock, {
      now: () => now,
      sleep: async (ms: number) => void (now += ms),
    });
    const told: string[] = [];
    const run = new SelftestRun(server.app, {
      stop: new AbortController().signal,
      tell: (line) => told.push(line),
      agree: async () => false,
    });
    await run.connect();
    await run.perform();
    expect(run.checks.filter(({ status }) => status === 'fails')).toEqual([]);
    expect(server.cloud.requests.length).toBeGreaterThan(100);
    expect(told[0]).toMatch(/Waiting \d+ s for the cloud's rate limit/);
  });
});
