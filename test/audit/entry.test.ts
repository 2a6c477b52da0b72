import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import type { AuditEvent } from '../../src/audit/audit-event.js';
import { parseEntry } from '../../src/audit/entry/audit-entry.js';
import { statusOf } from '../../src/audit/entry/call-status.js';
import { chain, draftEntry, startOf } from '../../src/audit/entry/chain.js';
import { GAP, render } from '../../src/audit/entry/python-json.js';
import { canonicalMembers, canonicalObject } from '../../src/audit/verify/canonical-members.js';
import { ChainChecker, initialState } from '../../src/audit/verify/chain-checker.js';
import { Revealed } from '../../src/common/redact.js';
import { event, ZEROS } from './fixtures.js';

const VECTOR = {
  text: `{"args":{"10":1,"9":2,"name":"caf\\u00e9"},"chain_start":"new_log","client_id":null,"controller":"default","denied_by":"readonly","error":"no","event_id":"${'a'.repeat(32)}","latency_ms":0.0,"operation_id":"${'a'.repeat(32)}","prev_hash":"${ZEROS}","result":null,"schema":"2","success":false,"tool":"x","ts":"2027-01-01T00:00:00.000Z"}`,
  hash: '27d5dcd9f28ddc28dd4d37ae137b6837b28f1716b5233472398c28f2d80960cc',
};

const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('\ud800', '\x7f', '\uffff'));
const anyFields = fc.dictionary(text, fc.jsonValue({ stringUnit: 'binary', maxDepth: 3 }));
const noPython = spawnSync('python3', ['--version']).status !== 0;

function linesFor(...events: AuditEvent[]) {
  const drafts = events.map((each) => draftEntry(each, 2 ** 25));
  return chain(drafts, startOf('new_log')).lines;
}
const entryFor = (fields: Partial<AuditEvent>) => JSON.parse(linesFor(event(fields))[0]!);

function reportOn(lines: string[]) {
  const checker = new ChainChecker(initialState(), []);
  for (const line of lines) checker.check(line);
  return checker.finish();
}

describe('an entry', () => {
  it("is written as the contract's test vector", () => {
    const args = { name: 'café', 9: 2, 10: 1 };
    const refusal = { success: false, deniedBy: 'readonly', error: 'no', latencyMs: 0 } as const;
    const ids = { clientId: null, eventId: 'a'.repeat(32) };
    vi.setSystemTime('2027-01-01T00:00:00.000Z');
    const [line] = linesFor(event({ tool: 'x', args, ...refusal, ...ids }));
    vi.useRealTimers();

    expect(line!.replace(`"hash": "${VECTOR.hash}", `, '').replaceAll(' ', '')).toBe(VECTOR.text);
    expect(line).toContain('"chain_start": "new_log", "client_id": null');
  });

  it("is read as the contract's test vector, in any order and spelling of strings", () => {
    const respelt = VECTOR.text
      .replace('"10":1,"9":2', ' "9" : 2,"1\\u0030":1')
      .replace('\\u00e9', 'é');
    const canonical = canonicalObject(canonicalMembers(respelt)!);
    expect(createHash('sha256').update(canonical).digest('hex')).toBe(VECTOR.hash);
  });

  it("keeps Python's numbers as they are spelt", () => {
    const line = '{"a":[-0.0,1e+16,1e-05,NaN,Infinity,-Infinity,12345678901234567890],"b":"NaN"}';
    expect(canonicalObject(canonicalMembers(line)!)).toBe(line);
    expect(parseEntry(line)).toMatchObject({ a: { 3: null, 5: null }, b: 'NaN' });
  });

  it('holds the fields of this server only when they apply', () => {
    const extras = { subject: 'ada', changeId: 'c1', requestedBy: null };
    expect(entryFor(extras)).toMatchObject({ subject: 'ada', change_id: 'c1', requested_by: null });
    expect(Object.keys(entryFor({})).join(' ')).toBe(
      'args chain_start client_id controller denied_by error event_id hash latency_ms operation_id prev_hash result schema success tool ts',
    );
  });

  it('is one ASCII line that verifies, whatever it holds', () => {
    fc.assert(
      fc.property(anyFields, text, (args, name) => {
        const lines = linesFor(event({ args, tool: name }), event({ result: args, subject: name }));
        expect(lines.join('')).toMatch(/^[ -~]+$/);
        expect(reportOn(lines)).toMatchObject({ ok: true, chained_records: 2 });
      }),
      { seed: 1 },
    );
  });

  it('renders any JSON so that it reads back the same', () => {
    fc.assert(
      fc.property(anyFields, (value) => {
        expect(JSON.parse(render(value).replaceAll(GAP, ''))).toEqual(
          JSON.parse(JSON.stringify(value)),
        );
      }),
      { seed: 2 },
    );
  });

  it('cannot have a character changed unnoticed', () => {
    const lines = linesFor(event({ args: { name: 'Lab', vlan: [1, 2.5] } }), event());
    const line = lines[0]!;
    const edits = fc.tuple(fc.nat(line.length - 1), fc.string({ minLength: 1, maxLength: 1 }));
    fc.assert(
      fc.property(edits, ([at, character]) => {
        fc.pre(character !== line[at]);
        const edited = line.slice(0, at) + character + line.slice(at + 1);
        expect(reportOn([edited, lines[1]!]).ok).toBe(false);
      }),
      { seed: 3, numRuns: 1000 },
    );
  });

  it('is told from other text exactly as JSON.parse does', () => {
    const pieces = fc.constantFrom(
      ...'{ } [ ] , : "a" "\\n" "\\x" " 0 1 - . e true nul'.split(' '),
    );
    fc.assert(
      fc.property(fc.array(pieces, { maxLength: 5 }), (parts) => {
        const line = `{"k":${parts.join('')}}`;
        expect(canonicalMembers(line) === undefined).toBe(parseEntry(line) === undefined);
      }),
      { seed: 4, numRuns: 5000 },
    );
  });

  it.skipIf(noPython)('is spelt and hashed as Python does it', () => {
    const events = fc
      .sample(anyFields, { seed: 5, numRuns: 300 })
      .map((args, index) =>
        event({ args, latencyMs: index / 8, subject: 's', changeId: 'c', requestedBy: 'r' }),
      );
    const script = `
import hashlib, json, sys
for line in sys.stdin.read().splitlines():
    entry = json.loads(line)
    spelt = json.dumps(entry, sort_keys=True) == line
    claimed = entry.pop('hash')
    text = json.dumps(entry, sort_keys=True, separators=(',', ':'))
    print('ok' if spelt and hashlib.sha256(text.encode()).hexdigest() == claimed else line)`;
    const input = linesFor(...events).join('\n');
    const { stdout } = spawnSync('python3', ['-c', script], { input, encoding: 'utf8' });
    expect(stdout.trim().split(/\r?\n/)).toEqual(events.map(() => 'ok'));
  });
});

describe('redaction', () => {
  const secret = 'correct horse';

  it.each([
    ['a field at depth', { a: [{ X_Passphrase: secret }] }],
    ['a string of JSON', { backup_json: JSON.stringify({ wlans: [{ x_ca_key: secret }] }) }],
    ['JSON with an escaped key', { text: `{"x_ca_\\u006bey": "${secret}"}` }],
    ['JSON within JSON', { text: JSON.stringify({ a: JSON.stringify({ x_ca_key: secret }) }) }],
    ['JSON that is cut short', { text: `{"x_ca_key": "${secret}", "b` }],
    ['a YAML block', { spec: `wlans:\r\n  - x_passphrase: >-\r\n      ${secret}\r\n` }],
    ['a YAML alias', { spec: `note: &p ${secret}\npassphrase: *p` }],
    ['broken YAML', { spec: `a: [\npin_code: ${secret}` }],
    ['another argument', { passphrase: secret, reason: `set it to ${secret}!` }],
    ['a value that only the caller may see', { code: new Revealed(secret), note: secret }],
  ])('masks a secret in %s', (_, args) => {
    const [line] = linesFor(event({ args }));
    expect(line).not.toMatch(/correct|horse/);
    expect(line).toContain('***');
  });

  it('masks a secret that the error or the result quotes, also escaped', () => {
    const passphrase = 'say "horse"';
    const error = `refused ${JSON.stringify(passphrase)}`;
    const entry = entryFor({ args: { passphrase }, error, result: { summary: passphrase } });
    expect(entry).toMatchObject({ error: 'refused "***"', result: { summary: '***' } });
  });

  it("masks a tool's own secret fields", () => {
    expect(entryFor({ args: { code: '12345' }, secrets: ['code'] }).args).toEqual({ code: '***' });
  });

  it('leaves what is no secret, and the rest of a document, readable', () => {
    const args = {
      mac: 'aa:bb:cc:00:11:22',
      spec: 'networks:\n  - name: IoT # x\n',
      public_key: 'k',
    };
    const backup = { secrets_stripped: true, name: 'IoT', x_passphrase: secret };
    const entry = entryFor({ args: { ...args, backup: JSON.stringify(backup) } });
    expect(entry.args).toMatchObject(args);
    expect(JSON.parse(entry.args.backup)).toEqual({ ...backup, x_passphrase: '***' });
  });

  it.each([
    [{ preview: true }, 'pending_confirmation'],
    [{ dry_run: true }, 'dry_run'],
    [{ status: 'pending_approval' }, 'pending_approval'],
  ])('keeps %j of a result that is too large', (flag, status) => {
    const draft = draftEntry(event({ result: { ...flag, steps: 'x'.repeat(500) } }), 100);
    const result = JSON.parse(draft.result.replaceAll(GAP, ''));
    expect(result).toEqual({ ...flag, omitted_bytes: expect.any(Number) });
    expect(statusOf({ success: true, result })).toBe(status);
  });

  it('still logs a call whose arguments are absurdly deep, large or full of secrets', () => {
    const deep = `${'['.repeat(50_000)}${']'.repeat(50_000)}`;
    expect(entryFor({ args: { a: JSON.parse(deep), b: deep } }).tool).toBe('list_clients');
    const large = entryFor({ args: { a: 'x'.repeat(2 ** 17) }, deniedBy: 'scope' });
    expect(large.args).toEqual({ omitted_bytes: expect.any(Number) });
    const many = Array.from({ length: 5000 }, (_, n) => ({ psk: `secret-${n}` }));
    expect(entryFor({ args: { many } }).args).toEqual({ omitted: '***' });
  });
});
