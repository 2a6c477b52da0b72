import { useForceUpdate, useInterval } from '@mantine/hooks';
import { serverNow } from '../api/clock';

/** The server's time, which renders the component again at each interval. */
export function useNow(intervalMs: number): number {
  useInterval(useForceUpdate(), intervalMs, { autoInvoke: true });
  return serverNow();
}
