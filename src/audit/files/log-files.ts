import { existsSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { join, parse } from 'node:path';

/** A live log such as `audit.jsonl` and its rotated parts, `audit-part000001.jsonl` onwards. */
export class LogFiles {
  private readonly folder: string;
  private readonly prefix: string;
  private readonly extension: string;

  constructor(readonly live: string) {
    const { dir, name, ext } = parse(live);
    this.folder = dir || '.';
    this.prefix = `${name}-part`;
    this.extension = ext;
  }

  /** Oldest first. */
  all(): string[] {
    return [...this.parts(), this.live].filter((path) => existsSync(path));
  }

  parts(): string[] {
    return this.partNumbers().map((number) => this.part(number));
  }

  /** Only for the holder of the live file's lock. */
  rotate(): void {
    renameSync(this.live, this.part((this.partNumbers().at(-1) ?? 0) + 1));
  }

  /** Stops at the first part to keep, so that what remains is one unbroken chain. */
  deletePartsBefore(time: Date): void {
    for (const path of this.parts()) {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (stats !== undefined && stats.mtime >= time) return;
      rmSync(path, { force: true });
    }
  }

  private part(number: number): string {
    return join(this.folder, `${this.prefix}${String(number).padStart(6, '0')}${this.extension}`);
  }

  private partNumbers(): number[] {
    return (existsSync(this.folder) ? readdirSync(this.folder) : [])
      .filter((name) => name.startsWith(this.prefix) && name.endsWith(this.extension))
      .map((name) => name.slice(this.prefix.length, name.length - this.extension.length))
      .filter((digits) => /^\d{6,}$/.test(digits))
      .map(Number)
      .sort((a, b) => a - b);
  }
}
