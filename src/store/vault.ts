import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { messageOf, StartupError, ToolError } from '../common/errors.js';
import type { Settings } from '../config/settings.js';
import { FileLocks } from './file-locks.js';
import { keptRandomText } from './private-files.js';

const CIPHER = 'aes-256-gcm';
const FORMAT = 'v1.';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Encrypts what the store must keep but nobody should read, such as a passphrase for undo. */
export class Vault {
  private readonly key: Buffer;

  constructor(secret: string) {
    this.key = Buffer.from(hkdfSync('sha256', secret, '', 'mcp-unifi vault', 32));
  }

  static async load(settings: Pick<Settings, 'secretKey' | 'dataDir'>): Promise<Vault> {
    const { secretKey, dataDir } = settings;
    if (secretKey !== undefined) return new Vault(secretKey);
    try {
      return new Vault(await keptRandomText(join(dataDir, 'secret.key'), new FileLocks(dataDir)));
    } catch (error) {
      throw new StartupError(`Cannot keep a key in MCP_UNIFI_DATA_DIR: ${messageOf(error)}.`);
    }
  }

  seal(value: unknown): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.key, nonce);
    const body = [cipher.update(JSON.stringify({ value })), cipher.final()];
    return FORMAT + Buffer.concat([nonce, ...body, cipher.getAuthTag()]).toString('base64url');
  }

  open<T>(sealed: string): T {
    const bytes = Buffer.from(sealed.slice(FORMAT.length), 'base64url');
    try {
      const decipher = createDecipheriv(CIPHER, this.key, bytes.subarray(0, NONCE_BYTES), {
        authTagLength: TAG_BYTES,
      }).setAuthTag(bytes.subarray(-TAG_BYTES));
      const body = [decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()];
      return (JSON.parse(Buffer.concat(body).toString()) as { value: T }).value;
    } catch {
      throw new ToolError(
        'unavailable',
        'A stored record cannot be decrypted: it is damaged, or was written with another key. ' +
          'Restore the earlier MCP_UNIFI_SECRET_KEY, or secret.key in the data folder.',
      );
    }
  }
}
