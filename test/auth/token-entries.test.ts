import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { formatGrants } from '../../src/auth/parse-grants.js';
import { parseTokenEntries, type TokenSources } from '../../src/auth/tokens/token-entries.js';
import { StartupError } from '../../src/common/errors.js';
import { KNOWN, SEEDED } from './arbitraries.js';

const read = (sources: Partial<TokenSources>) =>
  parseTokenEntries({ inline: '', ...sources }, KNOWN).map(
    ({ name, secret, grants }) => `${name} ${secret} ${formatGrants(grants)}`,
  );

describe('token entries', () => {
  it.each([
    ['t0,a:t1,b:t2:Network|PROTECT', ['client-0 t0 *', 'a t1 *', 'b t2 network|protect']],
    [' a : t0 : network | protect ,, t2 ,', ['a t0 network|protect', 'client-2 t2 *']],
    ['t0\r\n\r\nt1,\nt2\n', ['client-0 t0 *', 'client-1 t1 *', 'client-2 t2 *']],
    [
      'a:t0:network|\n  protect\nb:t1:\n network\n |admin',
      ['a t0 network|protect', 'b t1 network|admin'],
    ],
    ['# team, all\n#old:t0\na:t#1 # Ann, since May', ['a t#1 *']],
    ['a:t0:|', ['a t0 ']],
  ])('reads %j', (inline, entries) => expect(read({ inline })).toEqual(entries));

  it("numbers the file's entries after the inline ones", () => {
    expect(read({ inline: 'a:t0', file: 't1\nb:t2\n' })).toEqual([
      'a t0 *',
      'client-1 t1 *',
      'b t2 *',
    ]);
    expect(read({ file: 't0\n' })).toEqual(['client-0 t0 *']);
  });

  it('warns of a short token, which may be a misspelt grant after a comma', () => {
    const entries = parseTokenEntries({ inline: `a:${'x'.repeat(16)}:network,protcet` }, KNOWN);
    expect(entries.flatMap((entry) => entry.warnings)).toEqual([
      expect.stringContaining('entry 2: Its token is short'),
    ]);
  });

  it('names a lone token in a file by MCP_UNIFI_CLIENT_ID', () => {
    expect(read({ file: 't0\n', fileClientId: 'n8n' })).toEqual(['n8n t0 *']);
    for (const sources of [
      {},
      { file: 'a:t0' },
      { file: 't0\nt1' },
      { file: 't0', fileClientId: 'a:b' },
    ]) {
      expect(() => read({ fileClientId: 'n8n', ...sources })).toThrow('MCP_UNIFI_CLIENT_ID');
    }
  });

  it.each([
    ['ZQa:', 'entry 1: Its token is empty'],
    ['x,:ZQa', 'entry 2: Its name is empty'],
    ['ZQa:ZQb:', 'third field is empty'],
    ['ZQa|ZQb', 'cannot hold "|"'],
    ['ZQa:ZQb:ZQc', 'unknown module'],
    ['ZQa:ZQb:ZQc:ZQd', 'a token cannot hold ":"'],
    ['ZQa:ZQb:network/ZQc', 'matches no tool'],
    ['ZQa:ZQb:*@ZQc', 'unknown controller'],
    ['ZQa:ZQb,,ZQa:ZQc', 'entry 3: It repeats the name of MCP_UNIFI_AUTH_TOKENS, entry 1'],
    ['ZQa:ZQb,ZQb', 'repeats the token'],
    ['ZQa:ZQb:network,protect', 'entry 2: It reads as a grant'],
    ['ZQa:ZQb:network\n*.read', 'entry 2: It reads as a grant'],
    ['"ZQa:ZQb"', 'in quotes'],
    ['ZQa:ZQé', 'printable ASCII'],
  ])('refuses %j and quotes none of it', (inline, message) => {
    expect(() => read({ inline })).toThrow(message);
    expect(() => read({ inline })).toThrow(/^MCP_UNIFI_AUTH_TOKENS, entry \d+: (?!.*zq)/is);
  });

  it('reads or cleanly refuses any text, and no message holds a piece of it', () => {
    const piece = fc.oneof(
      fc.constantFrom(...':::,,|\n\r #@/!*.'.split(''), 'network', 'access'),
      fc.nat(3).map((number) => `zq${number}`),
      fc.string({ unit: 'binary', maxLength: 1 }),
    );
    const text = fc.string({ unit: piece, maxLength: 14, size: 'max' });
    fc.assert(
      fc.property(text, text, (inline, file) => {
        try {
          return parseTokenEntries({ inline, file }, KNOWN).every(
            ({ name, secret, warnings }) =>
              name !== '' && /^[^:|,\n]+$/.test(secret) && !warnings.join().includes('zq'),
          );
        } catch (error) {
          return error instanceof StartupError && !error.message.includes('zq');
        }
      }),
      { ...SEEDED, numRuns: 10_000 },
    );
  });
});
