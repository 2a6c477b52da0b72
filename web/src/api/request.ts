import { noteServerTime } from './clock';
import { currentToken } from './session';
import type { Page } from './types';

/** Longer than a read may wait for its turn at the cloud, whose refusal says more. */
const READ_TIMEOUT_MS = 45_000;
/** A change may wait for a console to provision. */
const ACTION_TIMEOUT_MS = 120_000;

interface RequestOptions {
  readonly method?: 'POST' | 'DELETE';
  readonly query?: Readonly<Record<string, string | number | null | undefined>>;
  readonly body?: object;
  readonly signal?: AbortSignal;
  readonly token?: string | null;
  /** Whether it may change something. By default, all but a GET may. */
  readonly acts?: boolean;
  readonly timeoutMs?: number;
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

/** No reply came, so nobody knows whether the server acted. */
export class NoAnswer extends Error {
  constructor(acts: boolean, cause: unknown) {
    const warning = ' The action may have happened all the same. Check before you try again.';
    super(`The server did not answer.${acts ? warning : ''}`, { cause });
  }
}

/** The page is at `/ui/`, perhaps below a proxy's prefix. */
export function urlOf(path: string): URL {
  return new URL(`../${path}`, location.href);
}

/** Calls a REST route. Throws the server's own sentence if it fails. */
export async function request<Reply>(path: string, options: RequestOptions = {}): Promise<Reply> {
  const { method, query = {}, body, signal, token = currentToken() } = options;
  const { acts = method !== undefined } = options;
  const { timeoutMs = acts ? ACTION_TIMEOUT_MS : READ_TIMEOUT_MS } = options;
  const url = urlOf(path);
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined && value !== null) url.searchParams.set(name, String(value));
  }
  const limit = new AbortController();
  const abort = (): void => limit.abort();
  const timer = setTimeout(abort, timeoutMs);
  if (signal?.aborted) abort();
  signal?.addEventListener('abort', abort);
  let response: Response;
  let reply: unknown;
  try {
    response = await fetch(url, {
      method,
      signal: limit.signal,
      cache: 'no-store',
      headers: {
        'x-mcp-unifi-audience': 'person',
        ...(token && { authorization: `Bearer ${token}` }),
      },
      body: body && JSON.stringify(body),
    });
    noteServerTime(response.headers.get('date'));
    // A proxy's error page is not JSON.
    reply = await (response.ok ? response.json() : response.json().catch(() => ({})));
  } catch (cause) {
    throw new NoAnswer(acts, cause);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  }
  if (response.ok) return reply as Reply;

  const { error } = reply as { error?: string };
  if (error === undefined && response.status >= 500) throw new NoAnswer(acts, response.status);
  const message = error ?? `The server answered with status ${response.status}.`;
  throw response.headers.has('www-authenticate')
    ? new TokenRefused(message, token)
    : new Error(message, { cause: reply });
}

export function post<Reply>(path: string, body: object): Promise<Reply> {
  return request(path, { method: 'POST', body });
}

/** Calls a tool that may change something. */
export function callTool<Reply>(name: string, args: object): Promise<Reply> {
  return post(`tools/${name}`, args);
}

/** Calls a tool that only reads, or makes a dry run. */
export function readTool<Reply>(name: string, args: object, signal?: AbortSignal): Promise<Reply> {
  return request(`tools/${name}`, { method: 'POST', body: args, acts: false, signal });
}

/** A complete list comes as a bare array. */
export function asPage<Row>(list: Row[] | Page<Row>): Page<Row> {
  return Array.isArray(list) ? { result: list } : list;
}
