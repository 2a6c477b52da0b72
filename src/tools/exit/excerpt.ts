import type { Fields } from '../../common/json.js';

/** A result that shows part of a record. Names that the record holds then need no lookup. */
export class Excerpt {
  constructor(
    readonly shown: Fields,
    readonly record: Fields,
  ) {}
}
