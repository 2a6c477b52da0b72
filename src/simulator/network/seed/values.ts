import type { Site } from '../site.js';

/** A locally administered MAC. `kind` keeps devices (0), clients (1) and radios (2) apart. */
export function macAt(site: Site, kind: number, index: number): string {
  const bytes = [2, 0, site.number, kind, index >> 8, index];
  return bytes.map((byte) => (byte & 255).toString(16).padStart(2, '0')).join(':');
}

/** A whole number from `low` to `high` that looks random and depends only on `seed`. */
export function spread(seed: number, low: number, high: number): number {
  return low + Math.floor(((seed * 0.618_033_988_75) % 1) * (high - low + 1));
}

/** Traffic counters in the console's naming, such as `tx_bytes` or `wired-tx_bytes`. */
export function counters(seed: number, prefix = ''): Record<string, number> {
  const [sent, received] = [spread(seed, 1e6, 9e9), spread(seed * 7, 1e6, 2e9)];
  return {
    [`${prefix}tx_bytes`]: sent,
    [`${prefix}rx_bytes`]: received,
    [`${prefix}tx_packets`]: Math.floor(sent / 900),
    [`${prefix}rx_packets`]: Math.floor(received / 600),
    [`${prefix}tx_bytes-r`]: (sent % 90_000) / 8,
    [`${prefix}rx_bytes-r`]: (received % 30_000) / 8,
  };
}

/** The item at `index`, going round. */
export function cycle<T>(items: readonly T[], index: number): T | undefined {
  return items[index % items.length];
}
