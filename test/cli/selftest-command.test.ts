import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import type { Simulator } from '../../src/simulator/index.js';
import { Cli } from '../support/cli.js';
import { hold } from '../support/hold.js';
import { simulate } from '../unifi/harness.js';
import { scratchNamesOn, writesOf } from './selftest-support.js';

const WRITES = ['selftest', '--writes', '--yes'];

function cliFor(simulator: Simulator) {
  const cli = new Cli(simulator.env);
  onTestFinished(() => cli.close());
  return cli;
}

/** Starts the writes, and resolves while the console holds the port forward's create. */
async function midway(simulator: Simulator) {
  const release = hold(simulator, { method: 'POST', path: 'rest/portforward', times: 1 });
  const cli = cliFor(simulator);
  const running = cli.spawn(WRITES);
  const isHeld = () => writesOf(simulator).some(({ path }) => path.endsWith('rest/portforward'));
  await vi.waitUntil(isHeld, { timeout: 90_000 });
  expect(scratchNamesOn(simulator).length).toBeGreaterThan(2);
  return { cli, running, release };
}

describe('mcp-unifi selftest', { timeout: 180_000 }, () => {
  it('prints a table in which the text of a console stays text, and saves a report', async () => {
    const simulator = await simulate();
    const body = { message: 'bad\u202e\u001b[2J\nworks list_routes' };
    simulator.faults.add({ path: 'rest/routing', status: 500, body });
    const cli = cliFor(simulator);
    const { code, stdout } = await cli.run(['selftest', '--report', 'report.json']);
    expect(code).toBe(1);
    expect(stdout).toMatch(/^works +list_clients$/m);
    expect(stdout).toMatch(/^fails +list_routes .*500: bad\\u202e/m);
    expect(stdout).not.toMatch(/^works +list_routes/m);
    expect(stdout).not.toContain('\u001b');
    expect(stdout).toMatch(/^works: \d+, fails: [1-9]/m);
    const report = JSON.parse(readFileSync(join(cli.folder, 'report.json'), 'utf8'));
    expect(report.firmware.network).toBe('10.6.106');
  });

  it.each([
    [['--writes'], {}, 2, 'Add --yes'],
    [['--writes', '--yes'], { MCP_UNIFI_READONLY: 'true' }, 2, 'MCP_UNIFI_READONLY'],
    [['--report', 'taken.json'], {}, 2, 'exists already'],
    [['--report', 'missing/report.json'], {}, 2, 'cannot be written'],
    [['--controller', 'branch'], {}, 1, "Unknown controller 'branch'"],
  ])('refuses %j %j before any request', async (flags, env, exitCode, message) => {
    const simulator = await simulate();
    const cli = cliFor(simulator);
    writeFileSync(join(cli.folder, 'taken.json'), '');
    const { code, stderr } = await cli.run(['selftest', ...flags], { env });
    expect(stderr).toContain(message);
    expect(code).toBe(exitCode);
    expect(simulator.requests).toEqual([]);
  });

  it('removes its records after Ctrl-C, the one in flight too', async () => {
    const simulator = await simulate();
    const before = simulator.snapshot();
    const { running, release } = await midway(simulator);
    running.child.kill('SIGINT');
    await running.printed(/Stopping/);
    release();
    const { code, stdout } = await running.ended;
    expect(code).toBe(130);
    expect(stdout).toMatch(/^works +delete_port_forward/m);
    expect(stdout).not.toContain('create_route');
    expect(simulator.snapshot()).toEqual(before);
  });

  it("removes what a crash left on the next run, and none of the user's records", async () => {
    const simulator = await simulate();
    const before = simulator.snapshot();
    const { cli, running, release } = await midway(simulator);
    running.child.kill('SIGKILL');
    await running.ended;
    release();
    const [left] = scratchNamesOn(simulator);
    const groups = simulator.state.network.site.rows('firewallgroup');
    const similar = [`${left} copy`, 'selftest-0123456789abcd', 'selftest'];
    const own = similar.map((name, n) => ({ ...groups[0], _id: `${n}`.repeat(24), name }));
    groups.push(...own);

    const writes = writesOf(simulator).length;
    const reads = await cliFor(simulator).run(['selftest']);
    expect(reads.stderr).toContain(`An earlier run left the network ${left}`);
    expect(writesOf(simulator)).toHaveLength(writes);

    const { code, stdout, stderr } = await cli.run([...WRITES, '--json']);
    expect(stderr).toContain(`It will first remove the port forward ${left}`);
    expect(JSON.parse(stdout).filter(({ status }) => status === 'fails')).toEqual([]);
    expect(code).toBe(0);
    expect(simulator.state.network.site.rows('firewallgroup').splice(-3)).toEqual(own);
    expect(simulator.snapshot()).toEqual(before);
  });
});
