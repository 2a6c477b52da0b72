import { ToolError } from '../common/errors.js';
import type { ConsoleApp, ConsoleReader, RequestOptions } from './console.js';

export interface Read {
  readonly app: ConsoleApp;
  readonly path: string;
  /** The same for requests that have the same answer. */
  readonly key: string;
  /** Asks the reader underneath. */
  readonly send: () => Promise<unknown>;
}

/** A reader whose `get` and `search` go through `answer`. */
export function relayed(
  unifi: ConsoleReader,
  answer: (read: Read) => Promise<unknown>,
): ConsoleReader {
  const keyOf = (app: string, path: string, options?: RequestOptions, body?: unknown): string =>
    JSON.stringify([app, path, options?.query, options?.credential, body]);
  return {
    controller: unifi.controller,
    get: <T>(app: ConsoleApp, path: string, options?: RequestOptions) => {
      const send = (): Promise<unknown> => unifi.get(app, path, options);
      return answer({ app, path, key: keyOf(app, path, options), send }) as Promise<T>;
    },
    search: <T>(app: ConsoleApp, path: string, body: unknown, options?: RequestOptions) => {
      const send = (): Promise<unknown> => unifi.search(app, path, body, options);
      return answer({ app, path, key: keyOf(app, path, options, body), send }) as Promise<T>;
    },
    download: async (app, path, options) => {
      if (!namesPlaceholder(path)) return unifi.download(app, path, options);
      throw new ToolError('not_found', 'A record that is only planned has nothing to download.');
    },
    follow: (...request) => unifi.follow(...request),
    route: () => unifi.route(),
  };
}

/** Whether `pathSegment` has put a placeholder into this path. */
export function namesPlaceholder(path: string): boolean {
  return path.includes('/%3C');
}
