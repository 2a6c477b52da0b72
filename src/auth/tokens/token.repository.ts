import { Injectable } from '@nestjs/common';
import { Store } from '../../store/store.js';
import type { IssuedToken } from './issued-token.js';

@Injectable()
export class TokenRepository {
  constructor(private readonly store: Store) {}

  all(): Promise<IssuedToken[]> {
    return this.store.db.selectFrom('issued_tokens').selectAll().orderBy('folded_name').execute();
  }

  named(name: string): Promise<IssuedToken | undefined> {
    return this.store.db
      .selectFrom('issued_tokens')
      .selectAll()
      .where('folded_name', '=', name.toLowerCase())
      .executeTakeFirst();
  }

  /** Takes the place of any token of that name. */
  async save(token: IssuedToken): Promise<void> {
    await this.store.db
      .insertInto('issued_tokens')
      .values(token)
      .onConflict((conflict) => conflict.column('folded_name').doUpdateSet(token))
      .execute();
  }

  async markUsed(id: string, time: string): Promise<void> {
    await this.store.db
      .updateTable('issued_tokens')
      .set({ last_used_at: time })
      .where('id', '=', id)
      .where((is) => is('last_used_at', 'is', null).or('last_used_at', '<', time))
      .execute();
  }

  async remove(id: string): Promise<void> {
    await this.store.db.deleteFrom('issued_tokens').where('id', '=', id).execute();
  }
}
