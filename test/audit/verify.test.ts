import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { LogVerifier } from '../../src/audit/verify/log-verifier.js';
import { scratchFolder } from '../store/fixtures.js';
import { asFile, foreignChain, linesOf, startAudit } from './fixtures.js';

const [a, b, c] = foreignChain([{ n: 1 }, { n: 2 }, { n: 3 }]) as [string, string, string];
const old = '{"schema": "1", "tool": "x"}';
const torn = '{"args": {"na';
const starting = (label: string) => foreignChain([{}], label)[0]!;

function verify(...files: (string[] | string | Buffer)[]) {
  const folder = scratchFolder();
  const paths = files.map((content, index) => {
    writeFileSync(join(folder, `${index}`), Array.isArray(content) ? asFile(content) : content);
    return join(folder, `${index}`);
  });
  return new LogVerifier({ nameOf: (path) => path.slice(folder.length + 1) }).verify(paths);
}

describe('verifying files', () => {
  it.each([
    ['a chain', [[a, b, c]]],
    ['an empty file', ['']],
    ['a chain across files', [[a], [b, c]]],
    ['a new log after another', [[a, b], [starting('new_log')]]],
    ['schema 1 entries first', [[old, old, starting('after_unchained')]]],
    ['the start of a process anywhere', [[a, starting('process_start')]]],
    ['a BOM, CRLF, blank lines and no last newline', [`\ufeff${a}\r\n\r\n  \r\n${b}`]],
  ])('accepts %s', async (_, files) => {
    expect(await verify(...files)).toMatchObject({ ok: true, break: null, warnings: [] });
  });

  it.each([
    ['a torn line that the chain marks', [a, torn, starting('after_unreadable')], ['0:2'], []],
    ['a torn last line', [a, b, torn], ['0:3'], []],
    ['a writer that could not read', [a, starting('unreadable_log')], [], ['0:2']],
  ])('warns of %s', async (_, lines, damaged_lines, unvouched_segment_starts) => {
    expect(await verify(lines)).toMatchObject({
      ok: true,
      warnings: [expect.any(String)],
      damaged_lines,
      unvouched_segment_starts,
    });
  });

  it.each([
    ['an edit', [a, b.replace('"n":2', '"n":9'), c], '0:2', /altered/],
    ['a respelt number', [a, b.replace('"n":2', '"n":2.0')], '0:2', /altered/],
    ['a missing entry', [a, c], '0:2', /missing/],
    ['a missing beginning', [b, c], '0:1', /missing/],
    ['a repeated entry', [a, b, b], '0:3', /out of order/],
    ['a repeated key', [a, b.replace('"n":2', '"n":2,"\\u006e":2')], '0:2', /"n" is repeated/],
    ['a removed hash', [a.replace(/,"hash":"\w+"/, '')], '0:1', /hash/],
    ['inserted text', [a, 'hello', b], '0:3', /put in later/],
    ['schema 1 after the chain began', [a, old], '0:2', /without a hash/],
    ['a second new_log', [a, starting('new_log')], '0:2', /cannot start here/],
    ['a false after_unreadable', [a, starting('after_unreadable')], '0:2', /cannot start here/],
    ['a false after_unchained', [a, starting('after_unchained')], '0:2', /cannot start here/],
    ['an unknown label', [starting('other')], '0:1', /cannot start here/],
    ['a start with a hash', foreignChain([{}], 'new_log', 'f'.repeat(64)), '0:1', /zeros/],
  ])('finds %s', async (_, lines, at, reason) => {
    const found = { at, reason: expect.stringMatching(reason) };
    expect(await verify(lines)).toMatchObject({ ok: false, break: found });
  });

  it('reads long lines, and takes endless nesting for damage', async () => {
    const long = foreignChain([{ text: '"\\\n'.repeat(1_000_000) }]);
    const report = await verify([...long, `{"a":${'['.repeat(100_000)}`]);
    expect(report).toMatchObject({ ok: true, chained_records: 1, damaged_lines: ['0:2'] });
  });

  it('names the cause when a file is UTF-16', async () => {
    await expect(verify(Buffer.from(`\ufeff${a}\n`, 'utf16le'))).rejects.toThrow(/UTF-16/);
  });
});

describe("verifying the server's own log", () => {
  it('follows a growing log and still finds an edit in what it has checked', async () => {
    const { path, recordSome, verdict } = await startAudit();
    await recordSome(3);
    expect(await verdict()).toMatchObject({ status: 'intact', report: { end_checked: true } });
    await recordSome(2);
    expect(await verdict()).toMatchObject({ status: 'intact', report: { chained_records: 5 } });

    const original = readFileSync(path, 'utf8');
    writeFileSync(path, original.replace('"n": 1', '"n": 7'));
    await recordSome(1);
    const found = { status: 'broken', report: { break: { at: 'audit.jsonl:2' } } };
    expect(await verdict()).toMatchObject(found);
    expect(await verdict()).toMatchObject(found);

    writeFileSync(path, readFileSync(path, 'utf8').replace('"n": 7', '"n": 1'));
    expect(await verdict()).toMatchObject({ status: 'intact', report: { chained_records: 6 } });
  });

  it.each([
    ['cut off', (path: string) => writeFileSync(path, asFile(linesOf(path).slice(0, 3)))],
    ['deleted', (path: string) => rmSync(path)],
  ])('notices a log that was %s, also after the server has written on', async (_, tamper) => {
    const first = await startAudit();
    await first.recordSome(5);
    await first.close();
    tamper(first.path);

    const { recordSome, verdict, index } = await startAudit({ dataDir: first.dataDir });
    const cut = {
      status: 'broken',
      report: { break: { reason: expect.stringMatching(/cut off/) } },
    };
    expect(await verdict()).toMatchObject(cut);
    await recordSome(4);
    expect(await verdict()).toMatchObject(cut);
    expect((await index.stats({})).totals.success).toBe(9);
  });

  it('warns of a torn line, before and after the chain resumes', async () => {
    const { path, recordSome, verdict } = await startAudit();
    await recordSome(1);
    appendFileSync(path, torn);
    expect(await verdict()).toMatchObject({ status: 'warnings', report: { chained_records: 1 } });
    await recordSome(2);
    const report = { chained_records: 3, damaged_lines: ['audit.jsonl:2'] };
    expect(await verdict()).toMatchObject({ status: 'warnings', report });
  });
});
