import type { INestApplicationContext } from '@nestjs/common';
import { Store } from '../../store/store.js';
import { Cloud } from '../../unifi/cloud/cloud.js';
import { planTurns } from '../../unifi/cloud/turns.js';
import { UsageStore } from '../../unifi/cloud/usage-store.js';
import type { ControllerInfo } from '../../unifi/console.js';

/** A pause shorter than this needs no explaining. */
const TELL_FROM_MS = 3_000;

/**
 * A self-test makes more requests than the cloud allows in a minute. The function that this gives
 * waits until there is room for one more tool, so that none is reported to fail for that reason.
 */
export function paceFor(
  app: INestApplicationContext,
  { viaCloud, host }: ControllerInfo,
  tell: (line: string) => void,
): (() => Promise<void>) | undefined {
  if (!viaCloud) return undefined;
  const { clock } = app.get(Cloud);
  const store = new UsageStore(app.get(Store), host);
  const never = new AbortController().signal;
  return async () => {
    const { usage } = await store.update((unchanged) => ({ usage: unchanged }));
    // Background work stops well short of the limit, which leaves the tool its room.
    const request = { priority: 'background', latest: Infinity } as const;
    const now = clock.now();
    const waitMs = (planTurns(usage, [request], now).turns.get(request) ?? now) - now;
    if (waitMs >= TELL_FROM_MS)
      tell(`Waiting ${Math.ceil(waitMs / 1000)} s for the cloud's rate limit.`);
    if (waitMs > 0) await clock.sleep(waitMs, never);
  };
}
