import { memoize } from 'es-toolkit/function';
import type { Simulator } from '../../src/simulator/index.js';

/** Written apart from the server's own list, so that a name which that one lacks is caught. */
const SECRET_FIELD =
  /^x_|pass_?(word|phrase)|secret|token|^community$|^code$|setup_code|pin_?code|sim_pin|alias$|key$/i;
const HARMLESS_FIELD =
  /^(key|modelKey|zone_key|system_key|alias)$|public_?key|^x_.*(essid|username)$/i;
const isSecret = memoize(
  (field: string) => SECRET_FIELD.test(field) && !HARMLESS_FIELD.test(field),
);

/** What real consoles keep in their records, beyond what the simulator's site holds. */
const PLANTED_FIELDS = ['x_wep', 'x_authkey', 'x_unheard_of', 'lte_sim_pin', 'lte_password'];

/** Puts secrets into each Network record. */
export function plantSecrets({ state }: Simulator): void {
  for (const record of objectsIn(state.network)) {
    if (!record._id) continue;
    for (const field of PLANTED_FIELDS) record[field] = `planted-${field}`;
  }
}

/** The secrets in `holders`, but for those so short that they turn up by chance. */
export function secretsOf(...holders: unknown[]): string[] {
  const secrets = new Set<string>();
  for (const record of objectsIn(holders)) {
    for (const field of Object.keys(record)) {
      const value = record[field];
      if (typeof value === 'string' && value.length >= 8 && isSecret(field)) secrets.add(value);
    }
  }
  return [...secrets];
}

export function credentialsOf({ apiKey, password, accessToken }: Simulator): string[] {
  return [apiKey, password, accessToken];
}

export function leaksIn(seen: unknown, secrets: readonly string[]): string[] {
  const text = JSON.stringify(seen);
  return [...new Set(secrets)].filter((secret) =>
    text.includes(JSON.stringify(secret).slice(1, -1)),
  );
}

function objectsIn(value: unknown, found = new Set<any>()): Set<any> {
  if (typeof value !== 'object' || value === null || found.has(value)) return found;
  found.add(value);
  for (const item of value instanceof Map ? value.values() : Object.values(value)) {
    objectsIn(item, found);
  }
  return found;
}
