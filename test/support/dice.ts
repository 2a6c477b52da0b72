import { createHash } from 'node:crypto';

/** Random choices that depend only on the seed. */
export class Dice {
  private rolls = 0;

  constructor(private readonly seed: number | string) {}

  /** A whole number from 0 to `limit - 1`. */
  below(limit: number): number {
    const digest = createHash('md5').update(`${this.seed}:${this.rolls++}`).digest();
    return digest.readUInt32BE() % limit;
  }

  chance(percent: number): boolean {
    return this.below(100) < percent;
  }

  pick<const T>(items: readonly T[]): T {
    return items[this.below(items.length)]!;
  }

  /** One to `most` different results of `make`. */
  some<T>(most: number, make: () => T): T[] {
    return [...new Set(Array.from({ length: 1 + this.below(most) }, make))];
  }
}
