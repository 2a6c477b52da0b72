import { Logger } from '@nestjs/common';
import { within } from '../../common/async/deadline.js';
import { messageOf } from '../../common/errors.js';
import type { Store } from '../../store/store.js';
import { UNUSED, type Usage } from './turns.js';

const STORE_WAIT_MS = 2_000;

/** One console's usage, in the database so that replicas and commands count together. */
export class UsageStore {
  private readonly logger = new Logger(UsageStore.name);
  private lastKnown = UNUSED;
  /** The database missed the last change. */
  private isAhead = false;

  constructor(
    private readonly store: Store,
    private readonly hostId: string,
  ) {}

  /** `change` may run more than once. Without the database, this process counts alone. */
  async update<Result extends { usage: Usage }>(change: (usage: Usage) => Result): Promise<Result> {
    const result = await within(STORE_WAIT_MS, 'The database', this.swap(change)).then(
      (stored) => {
        this.isAhead = false;
        return stored;
      },
      (error: unknown) => {
        const message = `Requests to the cloud are counted in this process alone: ${messageOf(error)}`;
        if (!this.isAhead) this.logger.warn(message);
        this.isAhead = true;
        return change(this.lastKnown);
      },
    );
    this.lastKnown = result.usage;
    return result;
  }

  /** Writes only if nobody else has since the read, and otherwise starts again. */
  private async swap<Result extends { usage: Usage }>(
    change: (usage: Usage) => Result,
  ): Promise<Result> {
    const { db } = this.store;
    const query = db.selectFrom('cloud_usage').select('usage').where('host_id', '=', this.hostId);
    for (;;) {
      const before = (await query.executeTakeFirst())?.usage ?? JSON.stringify(UNUSED);
      const result = change(this.isAhead ? this.lastKnown : (JSON.parse(before) as Usage));
      const usage = JSON.stringify(result.usage);
      if (usage === before) return result;
      const written = await db
        .insertInto('cloud_usage')
        .values({ host_id: this.hostId, usage })
        .onConflict((conflict) =>
          conflict.column('host_id').doUpdateSet({ usage }).where('cloud_usage.usage', '=', before),
        )
        .returning('host_id')
        .executeTakeFirst();
      if (written) return result;
    }
  }
}
