import { Global, Module } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Readiness } from '../common/readiness.js';
import { Settings } from '../config/settings.js';
import { Broadcast } from './broadcast.js';
import { DueWork } from './due-work.js';
import { Locks } from './locks.js';
import { RetentionClock } from './retention-clock.js';
import { Store } from './store.js';
import { Vault } from './vault.js';

@Global()
@Module({
  providers: [
    { provide: Store, inject: [Settings], useFactory: (from: Settings) => Store.open(from) },
    { provide: Vault, inject: [Settings], useFactory: (from: Settings) => Vault.load(from) },
    { provide: Locks, inject: [Store], useFactory: (store: Store) => store.backend.locks },
    { provide: Broadcast, inject: [Store], useFactory: (store: Store) => store.backend.broadcast },
    RetentionClock,
    DueWork,
  ],
  exports: [Store, Vault, Locks, Broadcast, RetentionClock, DueWork],
})
export class StoreModule {
  constructor(store: Store, readiness: Readiness) {
    // The route is public and the check waits for the disk, so a flood of requests shares one.
    const recent = new LRUCache<'check', Promise<void>>({
      max: 1,
      ttl: 250,
      memoMethod: () => store.assertWritable(),
    });
    readiness.add('store', () => recent.memo('check'));
  }
}
