import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { draftEntry } from '../../src/audit/entry/chain.js';
import { isSecretKey, redactText } from '../../src/common/redact.js';
import { event } from '../audit/fixtures.js';

const audited = (note) => draftEntry(event({ args: { note } }), 2 ** 25).args;
/** Words that no mask, name or host below holds a part of. */
const word = fc.stringMatching(/^ZQ[A-Za-z0-9!$%*+.;,_-]{1,10}$/);

describe('a secret in text', () => {
  it('is masked to its last word, however it is assigned', () => {
    const assignment = fc.tuple(
      fc.constantFrom('', 'set ', 'name=Lab&', 'first line\n', 'the wifi '),
      fc.constantFrom('x_passphrase', 'Password', 'pwd', 'wpa-psk', 'radiusSecret', '"passphrase"'),
      fc.constantFrom('=', ' = ', ': ', ':', ':   '),
      fc.constantFrom('', '"', "'"),
      fc.array(word, { minLength: 1, maxLength: 4 }),
    );
    const property = fc.property(assignment, ([before, name, sign, quote, words]) => {
      const text = `${before}${name}${sign}${quote}${words.join(' ')}${quote}\nnext line`;
      const masked = redactText(text);
      expect(masked).toBe(`${before}${name}${sign}[REDACTED]\nnext line`);
      expect(redactText(masked)).toBe(masked);
      expect(audited(text)).not.toContain('ZQ');
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('is masked in an address, whose other parts stay', () => {
    const parameter = fc.tuple(
      fc.constantFrom('', 'https://'),
      fc.constantFrom('key', 'KEY', 'api_key', 'pass', 'pw', 'password', 'token', 'auth', 'sig'),
      word,
    );
    const property = fc.property(parameter, ([scheme, name, secret]) => {
      const url = (value) => `${scheme}dyn.example/update?hostname=%h&${name}=${value}&myip=%i`;
      expect(redactText(url(secret))).toBe(url('[REDACTED]'));
    });
    fc.assert(property, { seed: 2 });
  });

  it.each([
    'ann:ZQ1@dyn.example/nic/update',
    'https://ann@example.com:ZQ@1/ZQ2@dyn.example/update',
    'https://ZQ0123456789abcdef@git.example/',
    'freedns.afraid.org/dynamic/update.php?ZQ0123456789abcdef',
    'sync.afraid.org/u/ZQ0123456789abcdef/',
    '{"password": "say \\"ZQ\\" ZQ"}',
    '{\\"x_passphrase\\":\\"ZQ ZQ\\"}',
    'password="ZQ and no closing quote ZQ',
    'Wrong passphrase: ZQ12345',
    'Guest password: correct horse ZQ',
    'Wrong passphrase: correct horse ZQ',
    'passphrase: my secret ZQ',
    'passphrase: please let ZQ in',
    'password: missing socks ZQ',
    'x_ca_key=ZQ',
  ])('is masked in %j', (text) => {
    expect(redactText(text)).not.toContain('ZQ');
  });

  it.each([
    'Wrong passphrase: too short',
    'Weak password: too easy to guess',
    'Passphrase: must be longer. Ask Ann.',
    'Unknown token: expired',
    'https://unifi.example:8443/manage?site=default, or mailto:ann@example.com',
    '{"password": null, "name": "Lab"}',
    'sort key: name',
  ])('is not seen in %j', (text) => {
    expect(redactText(text)).toBe(text);
    expect(audited(text).replaceAll(' ', '')).toContain(JSON.stringify(text).replaceAll(' ', ''));
  });

  // With a pattern that rescans, a megabyte of these would outlast the suite.
  it.each(['key=', 'key ', 'pwd: too short ', 'password="', '://a:', 'a:', '?', '&a', 'token=\\'])(
    'is looked for in a long run of %j',
    (piece) => {
      expect(redactText(`${piece.repeat(2 ** 20 / piece.length)}"\npsk=ZQ`)).not.toContain('ZQ');
    },
  );
});

describe("a secret's field", () => {
  it.each([
    'pwd',
    'wifi_pw',
    'pass',
    'wifiPass',
    'passphrse',
    'pasword',
    'wpa_pasphrase',
    'wpa_key',
  ])('may be misspelt as %s', (key) => expect(isSecretKey(key)).toBe(true));

  it.each([
    'passpoint',
    'ipsec_passthrough',
    'bypass',
    'touch_pass',
    'passed',
    'phrase',
    'keyword',
  ])('is not %s', (key) => expect(isSecretKey(key)).toBe(false));
});
