import { MutationCache, notifyManager, QueryCache, QueryClient } from '@tanstack/react-query';
import { isGuarded } from '../components/leave-guard';
import { TokenRefused } from './request';
import { currentToken, setToken } from './session';

const REFRESH_MS = 15_000;
const ENDED_BY = ['session-ended-by'];

// By default a timer tells the page that an action is under way. A second key or click can come
// before that timer, and would send the action again.
notifyManager.setScheduler(queueMicrotask);

export const queryClient: QueryClient = new QueryClient({
  defaultOptions: {
    // A server on the local network is there whether or not the browser sees the internet.
    queries: {
      retry: false,
      networkMode: 'always',
      refetchInterval: (query) => !query.isStatic() && REFRESH_MS,
    },
    // A mutation's result may be a secret.
    mutations: { gcTime: 0, networkMode: 'always' },
  },
  queryCache: new QueryCache({
    onError: (error) => {
      // While operators rotate their own token, the old one fails before the new one is known.
      if (queryClient.isMutating() > 0) return;
      // Signing out would discard a secret that is on show. The next refresh does it.
      if (isGuarded()) return;
      if (!(error instanceof TokenRefused) || error.token !== currentToken()) return;
      signOut();
      queryClient.setQueryData(ENDED_BY, error);
    },
  }),
  mutationCache: new MutationCache({
    // Even a refused action may have changed what the lists show.
    onSettled: () => void queryClient.invalidateQueries(),
  }),
});

export function signOut(): void {
  setToken(null);
  queryClient.clear();
}

/** The refusal that ended the last session, if one did. */
export function lastRefusal(): Error | null {
  return queryClient.getQueryData<Error>(ENDED_BY) ?? null;
}
