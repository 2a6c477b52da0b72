import { hash } from 'node:crypto';

function digest(seed: string): string {
  return hash('sha256', seed);
}

/** A 24-digit id that is the same for the same seed. */
export function objectId(seed: string): string {
  return digest(seed).slice(0, 24);
}

/** A UUID that is the same for the same seed. */
export function uuid(seed: string): string {
  return digest(`uuid:${seed}`).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
}
