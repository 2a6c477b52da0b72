import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Injectable, Logger } from '@nestjs/common';
import { sumBy } from 'es-toolkit/math';
import { attempt } from 'es-toolkit/util';
import { sql } from 'kysely';
import { DAY_MS } from '../common/time/duration.js';
import { fieldsIn, numberOf, recordsIn } from '../common/json.js';
import { Settings } from '../config/settings.js';
import { Store } from './store.js';

/** If the clock moves further than this between two readings, it counts as a jump. */
const MAX_STEP_MS = 2 * DAY_MS;
const BELIEVED_AFTER_MS = 7 * DAY_MS;
const SAVE_EVERY_MS = 3_600_000;

interface ClockHistory {
  readonly seenAt: number;
  readonly jumps: readonly { readonly at: number; readonly size: number }[];
}

/**
 * The time by which old records are deleted. A clock that is set far ahead looks just like a long
 * time switched off, so a jump counts only once the later date has lasted a week.
 */
@Injectable()
export class RetentionClock {
  private readonly logger = new Logger(RetentionClock.name);
  private readonly path: string;

  constructor(
    { dataDir }: Settings,
    private readonly store: Store,
  ) {
    this.path = join(dataDir, 'clock.json');
  }

  async daysAgo(days: number): Promise<Date> {
    const believed = Math.min(await this.localTime(), await this.databaseTime());
    return new Date(Math.max(0, believed - days * DAY_MS));
  }

  private async localTime(): Promise<number> {
    const saved = this.load();
    const { seenAt, jumps: earlier } = saved ?? (await this.historyFromAudit());
    const now = Date.now();
    const step = now - seenAt;
    // If the recorded jump lies in the future, the clock has been corrected since.
    const jumps = earlier.filter(
      ({ at }) => at <= now + MAX_STEP_MS && now - at < BELIEVED_AFTER_MS,
    );
    if (step > MAX_STEP_MS) {
      jumps.push({ at: now, size: step });
      const days = Math.round(step / DAY_MS);
      this.logger.debug(`The clock is ${days} days past the last run; retention waits for a week.`);
    }
    if (!saved || Math.abs(step) > SAVE_EVERY_MS) this.save({ seenAt: now, jumps });
    return now - sumBy(jumps, ({ size }) => size);
  }

  /** A new replica has no history, but PostgreSQL has a clock of its own. */
  private async databaseTime(): Promise<number> {
    if (!this.store.shared) return Infinity;
    const { rows } = await sql<{ now: Date }>`select now()`.execute(this.store.db);
    return rows[0]?.now.getTime() ?? Infinity;
  }

  private async historyFromAudit(): Promise<ClockHistory> {
    const { latest } = await this.store.db
      .selectFrom('audit_chains')
      .select((eb) => eb.fn.max('head_ts').as('latest'))
      .executeTakeFirstOrThrow();
    return { seenAt: latest ? Date.parse(latest) : Date.now(), jumps: [] };
  }

  private load(): ClockHistory | undefined {
    const [, parsed] = attempt((): unknown => JSON.parse(readFileSync(this.path, 'utf8')));
    const seenAt = numberOf(fieldsIn(parsed).seenAt);
    const jumps = recordsIn(fieldsIn(parsed).jumps).map(({ at, size }) => ({
      at: numberOf(at) ?? 0,
      size: numberOf(size) ?? 0,
    }));
    return seenAt === undefined ? undefined : { seenAt, jumps };
  }

  /** A failure, as on a full disk, only makes retention wait longer. */
  private save(history: ClockHistory): void {
    const draft = `${this.path}.new`;
    attempt(() => {
      writeFileSync(draft, JSON.stringify(history), { mode: 0o600 });
      renameSync(draft, this.path);
    });
  }
}
