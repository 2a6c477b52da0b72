/**
 * Divides a capacity among holders. Each gets at most half of what the others leave, so a newcomer
 * finds room.
 */
export class Shares {
  private readonly held = new Map<string, number>();
  private left: number;

  constructor(capacity: number) {
    this.left = capacity;
  }

  get free(): number {
    return this.left;
  }

  heldBy(holder: string): number {
    return this.held.get(holder) ?? 0;
  }

  hasRoom(holder: string, amount: number): boolean {
    return this.heldBy(holder) + amount <= this.left - amount;
  }

  /** A negative amount gives back. */
  take(holder: string, amount: number): void {
    const total = this.heldBy(holder) + amount;
    if (total === 0) this.held.delete(holder);
    else this.held.set(holder, total);
    this.left -= amount;
  }
}
