import { useEffect } from 'react';
import { createStore } from '../api/store';

const guards = createStore(0);

const askFirst = (event: BeforeUnloadEvent): void => event.preventDefault();

export const isGuarded = (): boolean => guards.get() > 0;

export const useIsGuarded = (): boolean => guards.use() > 0;

/**
 * For a filled form, a running action or a secret that is shown once. While it is active, Back,
 * Escape and a click outside do nothing, and the browser asks before it reloads or leaves.
 */
export function useLeaveGuard(active = true): void {
  useEffect(() => {
    if (!active) return undefined;
    guards.set(guards.get() + 1);
    addEventListener('beforeunload', askFirst);
    return () => {
      guards.set(guards.get() - 1);
      if (!isGuarded()) removeEventListener('beforeunload', askFirst);
    };
  }, [active]);
}
