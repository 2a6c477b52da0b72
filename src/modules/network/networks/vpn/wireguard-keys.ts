import { createPrivateKey, createPublicKey, generateKeyPairSync } from 'node:crypto';

/** What PKCS #8 puts before the 32 bytes of an X25519 key. */
const PKCS8_PREFIX = Buffer.from('302e020100300506032b656e04220420', 'hex');

export function isWireGuardKey(text: string): boolean {
  return /^[A-Za-z0-9+/]{43}=$/.test(text);
}

export function newPrivateKey(): string {
  const { d = '' } = generateKeyPairSync('x25519').privateKey.export({ format: 'jwk' });
  return Buffer.from(d, 'base64url').toString('base64');
}

export function publicKeyOf(privateKey: string): string {
  const key = Buffer.concat([PKCS8_PREFIX, Buffer.from(privateKey, 'base64')]);
  const pair = createPrivateKey({ key, format: 'der', type: 'pkcs8' });
  const { x = '' } = createPublicKey(pair).export({ format: 'jwk' });
  return Buffer.from(x, 'base64url').toString('base64');
}
