import type { Fields } from '../../common/json.js';

/**
 * Stands in a step's `after` for a value that `draw` makes. A plan holds no random value, so it is
 * the same when it is planned again, and no secret exists until the change is applied.
 */
export const NOT_YET_DRAWN = '<made when the change is applied>';

/** What a person collects. */
export interface Collectable {
  /** What it is, such as "Passphrase of Wi-Fi 'Guest'". Models see this, and nothing else of it. */
  readonly title: string;
  readonly text: string;
  /** What its QR code says, if it has one. */
  readonly qr?: string;
  /** The name to save it under, if it is a file. */
  readonly filename?: string;
}

/** A secret that a step brings about, kept for a person to collect. A step draws at most one. */
export type NewSecret = {
  /** The step's position in the change. Defaults to the first. */
  readonly step?: number;
} & (
  | {
      /** Makes it just before the first write. `fields` replace the step's `NOT_YET_DRAWN` ones. */
      draw(): Collectable & { readonly fields: Fields };
    }
  | {
      /** For one that the console makes: finds it in the record as it was read back. */
      find(record: Fields): Collectable | undefined;
    }
);
