import { createStore } from './store';

const KEY = 'mcp-unifi.token';
const token = createStore(sessionStorage.getItem(KEY));

/** Null when signed out; empty on a server that runs without authentication. */
export const currentToken = token.get;

export function setToken(next: string | null): void {
  if (next === null) sessionStorage.removeItem(KEY);
  else sessionStorage.setItem(KEY, next);
  token.set(next);
}

export const useSignedIn = (): boolean => token.use() !== null;
