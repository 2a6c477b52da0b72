import { spawnSync } from 'node:child_process';
import { readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { LogFiles } from '../../src/audit/files/log-files.js';
import { LogVerifier } from '../../src/audit/verify/log-verifier.js';
import { DAY_MS } from '../../src/common/time/duration.js';
import { scratchFolder, startProcess } from '../store/fixtures.js';
import { tmpdirOnDisk } from '../support/temporary-folder.js';
import { asFile, entriesOf, event, foreignChain, startAudit } from './fixtures.js';

const WRITER = new URL('writer-process.mjs', import.meta.url);
const SOON = { timeout: 30_000 };
const noPrlimit = spawnSync('prlimit', ['--version']).status !== 0;

const verify = (...paths: string[]) => new LogVerifier().verify(paths);
const idsIn = (paths: string[]) => paths.flatMap(entriesOf).map(({ args }) => args.id);

describe('the file sink', () => {
  it('has written entries, privately and in order, when record resolves', async () => {
    const { log, path } = await startAudit();
    const ids = ['a', 'b', 'c'];
    await Promise.all(ids.map((id) => log.record(event({ args: { id } }), { sync: id === 'b' })));
    expect(idsIn([path])).toEqual(ids);
    expect(statSync(path).mode & 0o077).toBe(0);
  });

  it('stops start-up when it cannot be written', async () => {
    const file = join(scratchFolder(), 'file');
    writeFileSync(file, '');
    for (const path of [join(file, 'audit.jsonl'), scratchFolder()]) {
      await expect(startAudit({ audit: { path } })).rejects.toThrow(/MCP_UNIFI_AUDIT_PATH/);
    }
  });

  it.each([
    ['chained entries', asFile(foreignChain([{}, { text: 'x'.repeat(20_000) }])), null],
    ['an entry without its newline', foreignChain([{}])[0]!, null],
    ['a BOM, CRLF and blank lines', `\ufeff${foreignChain([{}])[0]}\r\n\r\n`, null],
    ['schema 1 entries', '{"schema": "1", "tool": "x"}\n', 'after_unchained'],
    ['a torn line', `${foreignChain([{}])[0]}\n{"args": {"a`, 'after_unreadable'],
    ['blank lines only', '\n\n', 'new_log'],
  ])('continues a log that ends with %s', async (_, content, start) => {
    const dataDir = scratchFolder();
    writeFileSync(join(dataDir, 'audit.jsonl'), content);
    const { path, recordSome } = await startAudit({ dataDir });
    await recordSome(1);

    const text = readFileSync(path, 'utf8');
    expect(text.startsWith(content)).toBe(true);
    expect(JSON.parse(text.slice(content.length)).chain_start).toBe(start);
    expect(await verify(path)).toMatchObject({ ok: true });
  });

  it('rotates with the chain running on, and keeps every part', async () => {
    const { path, recordSome, verdict } = await startAudit({ audit: { rotateBytes: 2000 } });
    await recordSome(20);
    const paths = new LogFiles(path).all();
    expect(paths.length).toBeGreaterThan(3);
    const report = { chained_records: 20, segments: [{ start: 'new_log' }] };
    expect(await verdict()).toMatchObject({ status: 'intact', report });
    const alone = { ok: true, warnings: [expect.stringMatching(/continues an earlier/)] };
    expect(await verify(path)).toMatchObject(alone);

    rmSync(paths[1]!);
    expect(await verdict()).toMatchObject({ status: 'broken' });
  });

  it('deletes old parts only when a retention is set', async () => {
    const first = await startAudit({ audit: { rotateBytes: 2000 } });
    const files = new LogFiles(first.path);
    vi.setSystemTime(Date.now() - 1.5 * DAY_MS);
    while (files.parts().length < 2) await first.recordSome(1);
    vi.useRealTimers();
    await first.recordSome(10);
    await first.close();
    const { dataDir } = first;
    const parts = files.parts();

    const keeping = await startAudit({ dataDir });
    await keeping.verdict();
    expect(files.parts()).toEqual(parts);
    const expiring = await startAudit({ dataDir, audit: { retentionDays: 1 } });
    expect(await expiring.verdict()).toMatchObject({ status: 'intact' });
    expect(files.parts()).toEqual(parts.slice(2));
  });

  it('follows a log that another program rotates', async () => {
    const { path, recordSome, index, verdict } = await startAudit();
    await recordSome(2);
    await index.stats({});
    renameSync(path, `${path}.1`);
    await recordSome(2);
    expect(await verify(`${path}.1`, path)).toMatchObject({ ok: true, chained_records: 4 });
    expect((await index.stats({})).totals.success).toBe(4);
    expect(await verdict()).toMatchObject({ status: 'warnings' });
  });

  it('keeps one chain and one index for processes that share it, when one is killed', async () => {
    const dataDir = scratchFolder(tmpdirOnDisk());
    const audit = { rotateBytes: 100_000 };
    const start = (name: string, count: number) =>
      startProcess(WRITER, { dataDir, audit, name, count });
    const victim = start('victim', 1e9);
    const others = [start('a', 400), start('b', 400)];
    expect(await Promise.all(others.map(({ exited }) => exited))).toEqual([0, 0]);
    await expect.poll(() => victim.lines.length, SOON).toBeGreaterThan(0);
    victim.child.kill('SIGKILL');
    await victim.exited;

    const { path, index, verdict } = await startAudit({ dataDir });
    await expect.poll(async () => (await verdict()).report?.ok, SOON).toBe(true);
    const text = new LogFiles(path).all().map((part) => readFileSync(part, 'utf8'));
    // The kill may have torn the last line.
    const whole = text.join('').split('\n').slice(0, -1);
    const logged = new Set(whole.map((line) => JSON.parse(line).args.id));
    const answered = [victim, ...others].flatMap(({ lines }) => lines);
    expect(answered.filter((id) => !logged.has(id))).toEqual([]);
    expect((await index.stats({})).totals.success).toBe(whole.length);
  });

  it.skipIf(noPrlimit)('refuses on a full disk, leaves no half line, and resumes', async () => {
    const dataDir = scratchFolder();
    const path = join(dataDir, 'audit.jsonl');
    const job = { dataDir, name: 'a', untilFull: true };
    const { child, lines, exited } = startProcess(WRITER, job, ['prlimit', '--fsize=50000:']);
    await expect.poll(() => lines.at(-1), SOON).toBe('unavailable unavailable healthy=false');
    expect(idsIn([path])).toEqual(lines.slice(0, -1));

    spawnSync('prlimit', [`--pid=${child.pid}`, '--fsize=unlimited:']);
    child.stdin.write('\n');
    expect(await exited).toBe(0);
    expect(idsIn([path]).at(-1)).toBe('resumed');
    expect(await verify(path)).toMatchObject({ ok: true, warnings: [], segments: { length: 1 } });
  });
});
