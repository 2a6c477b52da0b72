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
  forEachText(state.network, (field, _, record) => {
    if (field !== '_id') return;
    for (const planted of PLANTED_FIELDS) record[planted] = `planted-${planted}`;
  });
}

/** The secrets in `holders`, but for those so short that they turn up by chance. */
export function secretsOf(...holders: unknown[]): string[] {
  const secrets = new Set<string>();
  forEachText(holders, (field, text) => {
    if (text.length >= 8 && isSecret(field)) secrets.add(text);
  });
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

type Visit = (field: string, text: string, record: any) => void;

/** Visits each field that holds a text, at any depth. */
function forEachText(holder: any, visit: Visit, seen = new Set<object>()): void {
  if (typeof holder !== 'object' || holder === null || seen.has(holder)) return;
  seen.add(holder);
  if (Array.isArray(holder) || holder instanceof Map) {
    for (const item of holder.values()) forEachText(item, visit, seen);
    return;
  }
  for (const field in holder) {
    const value = holder[field];
    if (typeof value === 'string') visit(field, value, holder);
    else forEachText(value, visit, seen);
  }
}
