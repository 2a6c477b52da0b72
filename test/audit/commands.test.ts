import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { startSimulator } from '../../src/simulator/index.js';
import { scratchFolder } from '../store/fixtures.js';
import { built } from '../support/cli.js';
import { runHere } from '../support/run-here.js';
import { asFile, entriesOf, event, linesOf, startAudit } from './fixtures.js';

const MAIN = 'main.js';
const VERIFY = 'cli/bins/audit-verify.js';
const REPLAY = 'cli/bins/replay.js';

function start(bin: string, args: string[], dataDir: string, env = {}) {
  const child = spawn(process.execPath, [...built(bin), ...args], {
    cwd: dataDir,
    env: { MCP_UNIFI_DATA_DIR: dataDir, ...env },
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const output = { out: '', err: '' };
  child.stdout.on('data', (text) => (output.out += text));
  child.stderr.on('data', (text) => (output.err += text));
  return { child, output, done: once(child, 'close').then(([code]) => ({ code, ...output })) };
}

const run = (...args: Parameters<typeof start>) => start(...args).done;
async function here(args: string[], dataDir: string, env = {}) {
  const { code, stdout, stderr } = await runHere(args, dataDir, {
    MCP_UNIFI_DATA_DIR: dataDir,
    ...env,
  });
  return { code, out: stdout, err: stderr };
}
const objectsIn = (text: string) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

describe('audit verify', () => {
  it('exits 0 when intact, 3 on a warning, 1 on a cut-off end and 2 when unreadable', async () => {
    const { dataDir, path, recordSome, close } = await startAudit({ audit: { rotateBytes: 2000 } });
    await recordSome(7);
    await close();
    const intact = await run(MAIN, ['audit', 'verify', '--json'], dataDir);
    expect(intact.code).toBe(0);
    expect(JSON.parse(intact.out)).toMatchObject({ ok: true, files: 2, chained_records: 7 });

    const lines = linesOf(path);
    appendFileSync(path, '{"torn');
    expect(await run(VERIFY, [path], dataDir)).toMatchObject({
      code: 3,
      out: expect.stringMatching(/WARNING/),
    });

    writeFileSync(path, asFile(lines.slice(0, -1)));
    const cut = await run(VERIFY, ['audit.jsonl'], dataDir);
    expect(cut).toMatchObject({ code: 1, out: expect.stringMatching(/^BROKEN.*cut off/) });

    const elsewhere = scratchFolder();
    const unchecked = await here(['audit', 'verify', path], elsewhere);
    expect(unchecked).toMatchObject({ code: 0, out: expect.stringMatching(/would not show/) });
    expect((await run(VERIFY, ['missing.jsonl'], elsewhere)).code).toBe(2);
    expect((await here(['audit', 'verify'], elsewhere)).code).toBe(2);
    expect(readdirSync(elsewhere)).toEqual([]);
  });
});

describe('audit search and tail', () => {
  it('filter, and print what a client sent as plain text', async () => {
    const { dataDir, log, recordSome } = await startAudit();
    await recordSome(2);
    await log.record(event({ tool: 'a\x1b[2J\nb\x9b', success: false, deniedBy: 'scope' }));

    const refused = await here(['audit', 'search', '--outcome', 'refused'], dataDir);
    expect(refused.out).toMatch(/^\S+ +refused +admin +default +a\\u001b\[2J\\u000ab\\u009b\n$/);
    const found = await here(['audit', 'search', '--tool', 'list_clients', '--json'], dataDir);
    expect(JSON.parse(found.out)).toMatchObject([{ args: { n: 1 } }, { args: { n: 0 } }]);
  });

  it('follow what another process writes, each entry once', async () => {
    const { dataDir, log, recordSome } = await startAudit();
    await recordSome(3);
    const { child, output, done } = start(MAIN, ['audit', 'tail', '-fn', '2', '--json'], dataDir);
    for (const n of [2, 3]) {
      await expect.poll(() => output.out, { timeout: 30_000 }).toContain(`"n":${n}`);
      await log.record(event({ args: { n: n + 1 } }));
    }
    await expect.poll(() => output.out, { timeout: 30_000 }).toContain('"n":4');
    child.kill('SIGTERM');
    const { code, out } = await done;
    expect(code).toBe(0);
    expect(objectsIn(out).map(({ args }) => args.n)).toEqual([1, 2, 3, 4]);
  });
});

describe('replay', () => {
  const create = {
    tool: 'create_vlan',
    args: { name: 'Lab', vlan_id: 77, subnet: '10.77.0.0/24' },
  };
  const real = ['--real', '--target-controller', 'default', '--i-mean-it'];

  function logOf(...entries: (object | string)[]) {
    const path = join(scratchFolder(), 'calls.jsonl');
    const lineOf = (entry: object | string) =>
      typeof entry === 'string' ? entry : JSON.stringify({ controller: 'default', ...entry });
    writeFileSync(path, asFile(entries.map(lineOf)));
    return path;
  }

  async function startConsole() {
    const simulator = await startSimulator();
    onTestFinished(() => simulator.close());
    return simulator;
  }

  it('makes the calls against the simulator, reaches no console and logs nothing', async () => {
    const configured = await startConsole();
    const dataDir = scratchFolder();
    const log = logOf(
      create,
      create,
      { tool: 'list_clients', denied_by: 'scope' },
      { tool: 'confirm_destructive_action', args: { token: '***' } },
      { tool: 'token.create', controller: null },
      { tool: 'list_controllers', controller: null },
      { tool: 'search_tools', controller: null, args: { query: 'vlan' } },
    );
    const { code, out } = await run(REPLAY, [log, '--json'], dataDir, configured.env);
    const events = objectsIn(out);

    expect(events[0]).toEqual({
      tool: 'create_vlan',
      controller: 'default',
      success: true,
      error: null,
      skipped: false,
      skip_reason: null,
    });
    expect(events.slice(1)).toMatchObject([
      { success: false, skipped: false, error: expect.stringMatching(/77|Lab/) },
      { skipped: true, skip_reason: expect.stringMatching(/refused/) },
      { skipped: true, skip_reason: expect.stringMatching(/redacted/) },
      { skipped: true },
      { success: true },
      { success: true },
    ]);
    expect(code).toBe(1);
    expect(configured.requests).toEqual([]);
    expect(readdirSync(dataDir)).toEqual([]);
  });

  it('honours read-only mode', async () => {
    const env = { MCP_UNIFI_READONLY: 'true' };
    const { code, out } = await here(['replay', logOf(create)], scratchFolder(), env);
    expect({ code, out }).toEqual({ code: 1, out: expect.stringMatching(/^failed.*read-only/) });
  });

  it("with --real, makes only the target's calls, and logs them", async () => {
    const simulator = await startConsole();
    const dataDir = scratchFolder();
    const live = join(dataDir, 'audit.jsonl');
    const log = logOf({ ...create, controller: 'branch' }, create);

    expect((await run(REPLAY, [log, '--real'], dataDir, simulator.env)).code).toBe(2);
    const bad = await here(['replay', logOf(create, 'oops'), ...real], dataDir, simulator.env);
    expect(bad).toMatchObject({ code: 2, err: expect.stringMatching(/line 2/) });
    expect(existsSync(live)).toBe(false);

    const { code, out } = await run(REPLAY, [log, ...real], dataDir, simulator.env);
    expect({ code, out }).toEqual({
      code: 0,
      out: expect.stringMatching(/1 ok, 0 failed, 1 skip/),
    });
    expect(simulator.requests.filter(({ write }) => write)).toHaveLength(1);
    expect(entriesOf(live)).toMatchObject([{ tool: 'create_vlan', client_id: 'mcp-unifi-replay' }]);

    const again = await here(['replay', live, ...real], dataDir, simulator.env);
    expect(again).toMatchObject({ code: 2, err: expect.stringMatching(/live audit log/) });
  });
});
