import {
  ConsoleError,
  type ConsoleReader,
  type ConsoleWriter,
  type ControllerInfo,
  type Fields,
  findRecord,
  isFields,
  parseMac,
  recordsIn,
  type RequestOptions,
  textOf,
  ToolError,
} from '../../../index.js';
import { hasStatus } from '../../../internal.js';
import { type Api, KINDS, type KindName } from './kinds.js';

type Query = RequestOptions['query'];
export type Method = 'POST' | 'PATCH' | 'DELETE';

const ROOTS = { integration: '/integration/v1', internal: '/api' };
/** Snapshots wait for the camera, and searches for the recorder's disks. */
const TIMEOUT_MS = 30_000;

const KEY = 'an API key (UNIFI_API_KEY, or api_key in the controllers file)';
const LOGIN =
  'a local console login (UNIFI_OS_USERNAME and UNIFI_OS_PASSWORD, or os_username and ' +
  'os_password in the controllers file)';

/** For `catch`. */
export function nullIfMissing(error: unknown): null {
  if (hasStatus(error, 404)) return null;
  throw error;
}

function credentialFor(api: Api, { hasLogin }: ControllerInfo): RequestOptions {
  // A few consoles let a key into the internal API, so UNIFI_PROTECT_API=internal may try one.
  return { credential: api === 'internal' && hasLogin ? 'login' : 'key' };
}

/** Protect on one console: chooses between its two APIs and says which credential is lacking. */
export class ProtectClient<Console extends ConsoleReader = ConsoleReader> {
  constructor(private readonly unifi: Console) {}

  get preferred(): Api {
    return this.unifi.controller.protectApi;
  }

  can(api: Api): boolean {
    return api === 'integration' ? this.unifi.controller.hasApiKey : this.preferred === api;
  }

  /** The first of `apis` that can be used. `what` begins the sentence if none can. */
  require(what: string, ...apis: readonly Api[]): Api {
    const usable = apis.find((api) => this.can(api));
    if (usable) return usable;
    const overridden = this.unifi.controller.hasLogin && apis.includes('internal');
    const remedy = overridden
      ? "Protect's internal API, which UNIFI_PROTECT_API (or protect_api) turns off. Unset it"
      : apis.includes('integration')
        ? KEY
        : `${LOGIN}; an API key cannot do it`;
    throw new ToolError('unsupported', `${what} needs ${remedy}.`);
  }

  /** The internal API where it can be used, since its records hold more. */
  readApi(kind: KindName): Api {
    const { noun, apis } = KINDS[kind];
    const first = apis.filter((api) => api === this.preferred);
    return this.require(`Reading each ${noun}`, ...first, ...apis);
  }

  get(api: Api, path: string, query?: Query): Promise<unknown> {
    return this.explained(api, this.unifi.get('protect', ROOTS[api] + path, this.via(api, query)));
  }

  download(api: Api, path: string, query?: Query): Promise<Buffer> {
    const options = this.via(api, query);
    return this.explained(api, this.unifi.download('protect', ROOTS[api] + path, options));
  }

  send(
    this: ProtectClient<ConsoleWriter>,
    api: Api,
    method: Method,
    path: string,
    { body, query }: { body?: unknown; query?: Query } = {},
  ): Promise<unknown> {
    const request = { ...this.via(api, query), method, body };
    return this.explained(api, this.unifi.send('protect', ROOTS[api] + path, request));
  }

  async object(api: Api, path: string, query?: Query): Promise<Fields> {
    const reply = await this.served(path, this.get(api, path, query));
    if (isFields(reply)) return reply;
    throw unreadable(path);
  }

  async records(api: Api, path: string, query?: Query): Promise<Fields[]> {
    const reply = await this.served(path, this.get(api, path, query));
    if (!Array.isArray(reply)) throw unreadable(path);
    // The cached array itself lets the host reuse the reply that it shaped from it.
    return reply.every(isFields) ? reply : recordsIn(reply);
  }

  async list(kind: KindName, api?: Api): Promise<Fields[]> {
    return this.records(api ?? this.readApi(kind), KINDS[kind].path);
  }

  /** By id, MAC or unique name. */
  async find(kind: KindName, reference: string, api?: Api): Promise<Fields> {
    const records = await this.list(kind, api);
    const mac = parseMac(reference);
    const byMac = mac && records.find((record) => parseMac(textOf(record.mac)) === mac);
    return byMac || findRecord(records, reference, { noun: KINDS[kind].noun, ids: ['id'] });
  }

  async idsOf(kind: KindName, references: readonly string[]): Promise<string[]> {
    const records = await Promise.all(references.map((reference) => this.find(kind, reference)));
    return records.map((record) => textOf(record.id));
  }

  /** For a filter, where an empty reference means every camera. */
  async cameraId(reference: string): Promise<string | undefined> {
    return reference.trim() ? textOf((await this.find('camera', reference)).id) : undefined;
  }

  private via(api: Api, query: Query): RequestOptions {
    return { ...credentialFor(api, this.unifi.controller), query, timeoutMs: TIMEOUT_MS };
  }

  private async explained<T>(api: Api, request: Promise<T>): Promise<T> {
    try {
      return await request;
    } catch (error) {
      if (!hasStatus(error, 401, 403) || this.unifi.controller.viaCloud) throw error;
      const keyOnly = api === 'internal' && !this.unifi.controller.hasLogin;
      const advice = keyOnly
        ? `Protect's internal API takes ${LOGIN}. Unset UNIFI_PROTECT_API to use the key alone.`
        : `This needs ${api === 'internal' ? LOGIN : KEY} whose owner has this right in Protect.`;
      throw new ConsoleError(`${advice} ${error.message}`, error.failure);
    }
  }

  /** A console answers for an application that it lacks with a 404 or with its own web page. */
  private async served<T>(path: string, request: Promise<T>): Promise<T> {
    try {
      return await request;
    } catch (error) {
      if (!hasStatus(error, 200, 302, 404)) throw error;
      const cause = `Protect is not installed or running on this console, or its version has no ${path}.`;
      const unsupported = error.failure.status === 404;
      throw new ConsoleError(`${cause} ${error.message}`, { ...error.failure, unsupported });
    }
  }
}

function unreadable(path: string): ConsoleError {
  return new ConsoleError(`The reply to ${path} is not Protect's. Is Protect installed there?`);
}
