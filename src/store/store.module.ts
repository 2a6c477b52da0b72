import { Global, Module } from '@nestjs/common';
import { Readiness } from '../common/readiness.js';
import { Settings } from '../config/settings.js';
import { Broadcast } from './broadcast.js';
import { Locks } from './locks.js';
import { Store } from './store.js';
import { Vault } from './vault.js';

@Global()
@Module({
  providers: [
    { provide: Store, inject: [Settings], useFactory: (from: Settings) => Store.open(from) },
    { provide: Vault, inject: [Settings], useFactory: (from: Settings) => Vault.load(from) },
    { provide: Locks, inject: [Store], useFactory: (store: Store) => store.backend.locks },
    { provide: Broadcast, inject: [Store], useFactory: (store: Store) => store.backend.broadcast },
  ],
  exports: [Store, Vault, Locks, Broadcast],
})
export class StoreModule {
  constructor(store: Store, readiness: Readiness) {
    readiness.add('store', () => store.assertWritable());
  }
}
