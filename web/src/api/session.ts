import { useSyncExternalStore } from 'react';

const KEY = 'mcp-unifi.token';
const listeners = new Set<() => void>();

/** Null when signed out; empty on a server that runs without authentication. */
export function currentToken(): string | null {
  return sessionStorage.getItem(KEY);
}

export function setToken(token: string | null): void {
  if (token === null) sessionStorage.removeItem(KEY);
  else sessionStorage.setItem(KEY, token);
  for (const listener of listeners) listener();
}

export function useSignedIn(): boolean {
  return useSyncExternalStore(subscribe, () => currentToken() !== null);
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
