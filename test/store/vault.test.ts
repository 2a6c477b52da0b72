import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Vault } from '../../src/store/vault.js';
import { scratchFolder } from './fixtures.js';

describe('Vault', () => {
  const vault = new Vault('one key');

  it('opens what it sealed', () => {
    fc.assert(
      fc.property(fc.jsonValue(), (value) => {
        expect(JSON.stringify(vault.open(vault.seal(value)))).toBe(JSON.stringify(value));
      }),
      { seed: 1 },
    );
  });

  it('shows neither a secret nor that two are equal', () => {
    const sealed = vault.seal('correct horse');
    expect(Buffer.from(sealed.slice(3), 'base64url').includes('horse')).toBe(false);
    expect(vault.seal('correct horse')).not.toBe(sealed);
  });

  it('names the key when it is the wrong one, or the record was altered', () => {
    const sealed = vault.seal({ passphrase: 'correct horse' });
    expect(() => new Vault('another key').open(sealed)).toThrow(/MCP_UNIFI_SECRET_KEY/);
    expect(() => vault.open(sealed.slice(0, -4))).toThrow(/cannot be decrypted/);
    expect(() => vault.open('')).toThrow(/cannot be decrypted/);
  });

  it('takes the key file as an editor saves it, and never replaces an empty one', async () => {
    const dataDir = scratchFolder();
    const load = () => Vault.load({ dataDir, secretKey: undefined });
    writeFileSync(join(dataDir, 'secret.key'), '\ufeffone key\r\n');
    expect((await load()).open(vault.seal(7))).toBe(7);
    writeFileSync(join(dataDir, 'secret.key'), '');
    await expect(load()).rejects.toThrow(/secret\.key is empty/);
  });
});
