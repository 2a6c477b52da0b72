import { stringify } from 'node:querystring';
import { omitBy } from 'es-toolkit/object';
import { messageOf, ToolError } from '../common/errors.js';
import { type Fields, recordsIn, textOf } from '../common/json.js';
import { hasLowPriority } from './cloud/priority.js';
import { currentWaitLimit } from './cloud/wait-limit.js';
import {
  type ConsoleApp,
  ConsoleError,
  type ConsoleReader,
  type ControllerInfo,
  isRateLimited,
  NO_SITE,
  type RequestOptions,
  type SocketListener,
  type WriteRequest,
} from './console.js';
import type { ConsoleLink } from './console-link.js';
import type { Answer, Call, Priority } from './http/transport.js';
import { isSearch } from './search-routes.js';

/** One controller's reads. It has no method that writes, so no tool can. */
export class ControllerClient implements ConsoleReader {
  constructor(
    readonly controller: ControllerInfo,
    protected readonly link: ConsoleLink,
    /** False for a site found through `*`, whose callers may not be allowed to know the others. */
    private readonly mayNameSites: boolean,
  ) {}

  get<T>(app: ConsoleApp, path: string, options?: RequestOptions): Promise<T> {
    return this.read(callOf(app, 'GET', path, options));
  }

  async search<T>(
    app: ConsoleApp,
    path: string,
    body: unknown,
    options?: RequestOptions,
  ): Promise<T> {
    if (!isSearch(app, path, body, options)) {
      const request = `POST ${path.split('?', 1)[0]?.slice(0, 200)}`;
      const advice = 'A request that may write belongs in a step handler';
      throw new ToolError('forbidden', `${request} is not a known search. ${advice}.`);
    }
    return this.read({ ...callOf(app, 'POST', path, options), body });
  }

  download(app: ConsoleApp, path: string, options?: RequestOptions): Promise<Buffer> {
    return this.read({ ...callOf(app, 'GET', path, options), raw: true });
  }

  follow(
    app: ConsoleApp,
    path: string,
    listener: SocketListener,
    options?: RequestOptions,
  ): () => void {
    const stop = new AbortController();
    this.link
      .follow(callOf(app, 'GET', path, options), listener, stop.signal)
      .catch((error: unknown) => listener.disconnected(messageOf(error)));
    return () => stop.abort();
  }

  async route(): ReturnType<ConsoleReader['route']> {
    return (await this.link.connection()).route();
  }

  /** The short names of the sites that the credential opens, each with its display name. */
  async sites(): Promise<Map<string, string>> {
    const { body } = await this.link.perform(callOf('network', 'GET', '/api/self/sites'));
    const sites = recordsIn((body as Fields).data).filter(({ name }) => textOf(name) !== '');
    return new Map(sites.map(({ name, desc }) => [textOf(name), textOf(desc)]));
  }

  protected priority(): Priority {
    return hasLowPriority() ? 'background' : 'caller';
  }

  protected async perform(call: Call): Promise<Answer> {
    try {
      return await this.link.perform(call);
    } catch (error) {
      const noSite = error instanceof ConsoleError && error.failure.code === NO_SITE;
      throw noSite ? await this.unknownSite(error) : error;
    }
  }

  private read<T>(call: Call): Promise<T> {
    const { app, method, path, credential = 'auto', raw, body } = call;
    // No caller joins a background read, which may have begun to hang long before the call.
    const key = `${app} ${method} ${path} ${credential} ${raw} ${hasLowPriority()} ${JSON.stringify(body)}`;
    if (this.controller.viaCloud) return this.readInTurn(key, call) as Promise<T>;
    return this.link.cache.read(key, () => this.perform(call)) as Promise<T>;
  }

  /** A change does not fail with a caller's shared read that the rate limit held back. */
  private async readInTurn(key: string, call: Call): Promise<unknown> {
    const priority = this.priority();
    const load = async (): Promise<Answer> =>
      this.perform({ ...call, priority, waitLimit: await currentWaitLimit(this) });
    try {
      return await this.link.cache.read(key, load);
    } catch (error) {
      if (priority !== 'change' || !isRateLimited(error)) throw error;
      return this.link.cache.read(`change ${key}`, load);
    }
  }

  private async unknownSite({ failure }: ConsoleError): Promise<ConsoleError> {
    const sites = this.mayNameSites ? await this.sites().catch(() => []) : [];
    const valid = [...sites]
      .map(([name, shown]) => `${name} (${JSON.stringify(shown)})`)
      .join(', ');
    return new ConsoleError(
      `Site '${this.controller.site}' is unknown to the console or closed to this account (${NO_SITE}).` +
        (valid && ` Set UNIFI_SITE to the short name of one of: ${valid}.`),
      failure,
    );
  }
}

export class WritingClient extends ControllerClient {
  constructor(
    controller: ControllerInfo,
    link: ConsoleLink,
    mayNameSites: boolean,
    private readonly afterWrite: () => void,
  ) {
    super(controller, link, mayNameSites);
  }

  async send<T>(app: ConsoleApp, path: string, request: WriteRequest): Promise<T> {
    const { method, body, beforeSend } = request;
    const call = { ...callOf(app, method, path, request), body, beforeSend, write: true };
    const waitLimit = await currentWaitLimit(this);
    this.link.cache.clear();
    try {
      const answer = await this.perform({ ...call, priority: this.priority(), waitLimit });
      waitLimit.hasWritten = true;
      return answer.body as T;
    } catch (error) {
      if (error instanceof ConsoleError && error.failure.mayHaveLanded) waitLimit.hasWritten = true;
      throw error;
    } finally {
      this.link.cache.clear();
      this.afterWrite();
    }
  }

  protected override priority(): Priority {
    return 'change';
  }
}

function callOf(app: ConsoleApp, method: string, path: string, options: RequestOptions = {}): Call {
  const { query, credential, timeoutMs } = options;
  const search = query && stringify(omitBy(query, (value) => value === undefined));
  return { app, method, path: search ? `${path}?${search}` : path, credential, timeoutMs };
}
