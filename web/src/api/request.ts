import { currentToken } from './session';
import type { Page } from './types';

interface RequestOptions {
  readonly method?: 'POST' | 'DELETE';
  readonly query?: Readonly<Record<string, string | number | null | undefined>>;
  readonly body?: object;
  readonly signal?: AbortSignal;
  readonly token?: string | null;
}

/** The server does not know this token, or no longer does. */
export class TokenRefused extends Error {
  constructor(
    message: string,
    readonly token: string | null,
  ) {
    super(message);
  }
}

/** The page is at `/ui/`, perhaps below a proxy's prefix. */
export function urlOf(path: string): URL {
  return new URL(`../${path}`, location.href);
}

/** Calls a REST route. Throws the server's own sentence if it fails. */
export async function request<Reply>(path: string, options: RequestOptions = {}): Promise<Reply> {
  const { method, query = {}, body, signal, token = currentToken() } = options;
  const url = urlOf(path);
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined && value !== null) url.searchParams.set(name, String(value));
  }
  const response = await fetch(url, {
    method,
    signal,
    cache: 'no-store',
    headers: token ? { authorization: `Bearer ${token}` } : {},
    body: body && JSON.stringify(body),
  }).catch((cause: unknown) => {
    throw new Error('The server did not answer.', { cause });
  });
  if (response.ok) return (await response.json()) as Reply;

  // A proxy's error page is not JSON.
  const failure = (await response.json().catch(() => ({}))) as { error?: string };
  const message = failure.error ?? `The server answered with status ${response.status}.`;
  throw response.headers.has('www-authenticate')
    ? new TokenRefused(message, token)
    : new Error(message);
}

export function post<Reply>(path: string, body: object): Promise<Reply> {
  return request(path, { method: 'POST', body });
}

/** A complete list comes as a bare array. */
export function asPage<Row>(list: Row[] | Page<Row>): Page<Row> {
  return Array.isArray(list) ? { result: list } : list;
}
