import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseMac } from '../../src/common/mac.js';
import { redact, Revealed } from '../../src/common/redact.js';

describe('redaction', () => {
  it.each(
    `x_passphrase x_ca_key x_server_key x_shared_client_key x_auth_key x_dh_key x_ipsec_pre_shared_key
     x_wireguard_private_key x_iapp_key x_inform_authkey x_mesh_psk x_mgmt_key x_shadow x_ssh_sha512passwd
     syslog_key guest_token sso_app_sec fingerbank_key accessKey rtspAlias registryId nfcId card_id API-KEY`.split(
      /\s+/,
    ),
  )('masks %s at any depth', (key) => {
    expect(redact({ list: [{ inner: { [key]: 'hidden' } }] })).toEqual({
      list: [{ inner: { [key]: '[REDACTED]' } }],
    });
  });

  it('leaves names, flags and unset values readable', () => {
    const plain = {
      public_key: 'a',
      setting_key: 'b',
      key: 'c',
      zone_key: 'd',
      secrets_stripped: true,
      x_password: '',
    };
    expect(redact(plain)).toEqual(plain);
  });

  it.each([
    'rtsps://192.0.2.1:7441/hidden?enableSrtp',
    'https://user:hidden@example.com/',
    'reset it, password=hidden',
    '{"x_passphrase": "very hidden"}',
    '[Interface]\nPrivateKey = hidden',
    '-----BEGIN EC PRIVATE KEY-----\nhidden\n-----END EC PRIVATE KEY-----',
  ])('masks the secret in the text %j', (note) => {
    expect(redact({ note }).note).not.toContain('hidden');
  });

  it('shows a revealed value to the caller alone', () => {
    const result = { code: new Revealed('12345') };
    expect([redact(result, { reveal: true }), redact(result)]).toEqual([
      { code: '12345' },
      { code: '[REDACTED]' },
    ]);
  });
});

describe('MACs', () => {
  it('reads every common spelling as the same address', () => {
    const spelling = fc.tuple(
      fc.constantFrom(2, 4, 12),
      fc.constantFrom(':', '-', '.'),
      fc.boolean(),
    );
    const property = fc.property(
      fc.uint8Array({ minLength: 6, maxLength: 6 }),
      spelling,
      (bytes, [size, mark, upper]) => {
        const hex = Buffer.from(bytes).toString('hex');
        const typed = hex.match(new RegExp(`.{${size}}`, 'g'))!.join(mark);
        expect(parseMac(` ${upper ? typed.toUpperCase() : typed}\n`)).toBe(
          hex.match(/../g)!.join(':'),
        );
      },
    );
    fc.assert(property, { seed: 1 });
  });

  it.each(['', 'aa:bb:cc:dd:ee', 'aa:bb:cc:dd:ee:ff:00', 'gg:bb:cc:dd:ee:ff', '192.168.1.10'])(
    'refuses %j',
    (typed) => {
      expect(parseMac(typed)).toBeUndefined();
    },
  );
});
