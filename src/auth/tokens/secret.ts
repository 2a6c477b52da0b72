import { hash, randomBytes } from 'node:crypto';

/** Lets people and secret scanners recognise an issued token. */
export const SECRET_PREFIX = 'mcpu_';

export function newSecret(): string {
  return SECRET_PREFIX + randomBytes(32).toString('base64url');
}

/** Tokens are looked up by digest, so the time a lookup takes says nothing about any secret. */
export function digestOf(secret: string): string {
  return hash('sha256', secret, 'hex');
}

/** Enough to tell tokens apart in a list. */
export function hintOf(secret: string): string {
  return secret.slice(0, SECRET_PREFIX.length + 4);
}
