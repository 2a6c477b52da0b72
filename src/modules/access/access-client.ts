import {
  ConsoleError,
  type ConsoleReader,
  type ConsoleWriter,
  type ControllerInfo,
  type Fields,
  fieldsIn,
  isFields,
  pathSegment,
  recordsIn,
  type RequestOptions,
  ToolError,
} from '../../index.js';
import { notThroughCloud } from '../../internal.js';
import type { Listing } from './listing.js';
import { collect, pageOf } from './paging.js';

export const API_ROOT = '/api/v1/developer';

const MISSING = ['CODE_NOT_EXISTS', 'CODE_RESOURCE_NOT_FOUND', 'CODE_USER_WORKER_NOT_EXISTS'];

type Query = RequestOptions['query'];

export function requireAccess({ name, hasAccess, viaCloud }: ControllerInfo): void {
  if (hasAccess) return;
  if (viaCloud) throw notThroughCloud('access');
  throw new ToolError(
    'unsupported',
    `UniFi Access is not configured for controller '${name}'. Make an API token in the Access ` +
      'application, then set UNIFI_ACCESS_HOST and UNIFI_ACCESS_API_KEY (access_host and ' +
      'access_api_key in a controllers file).',
  );
}

/** Reads the developer API of UniFi Access. */
export class AccessClient {
  constructor(private readonly unifi: ConsoleReader) {
    requireAccess(unifi.controller);
  }

  async get(path: string, query?: Query): Promise<Fields> {
    const { data } = await this.read(path, query);
    if (isFields(data)) return data;
    throw unexpected(path);
  }

  async getOrNull(path: string): Promise<Fields | null> {
    try {
      return await this.get(path);
    } catch (error) {
      if (isMissing(error)) return null;
      throw error;
    }
  }

  /** A list that comes whole. */
  async list(path: string, query?: Query): Promise<Fields[]> {
    return rowsOf((await this.read(path, query)).data, path);
  }

  /** A list that comes in pages. */
  pages(path: string, query?: Query): Promise<Listing> {
    return collect(async (page) => {
      const { data, pagination } = await this.read(path, { ...query, ...page });
      return pageOf(rowsOf(data, path), pagination);
    });
  }

  /** Pages through the system log, latest first, until `enough` says so of the page just read. */
  searchLog(search: Fields, enough: (hits: Fields[]) => boolean): Promise<Listing> {
    const path = '/system/logs';
    return collect(async (query) => {
      const reply = await this.unifi.search('access', API_ROOT + path, search, { query });
      const { data, pagination } = fieldsIn(reply);
      if (!isFields(data)) throw unexpected(path);
      return pageOf(rowsOf(data.hits, path), pagination ?? data);
    }, enough);
  }

  /** A picture, by the path that a record gives for it. */
  download(path: string): Promise<Buffer> {
    const segments = path.split('/').filter(Boolean).map(pathSegment);
    return this.unifi.download('access', `${API_ROOT}/system/static/${segments.join('/')}`);
  }

  private async read(path: string, query?: Query): Promise<Fields> {
    return fieldsIn(await this.unifi.get('access', API_ROOT + path, { query }));
  }
}

/** Resolves to the reply's `data`. Paths show in errors, so a card's token belongs in the body. */
export async function send(
  unifi: ConsoleWriter,
  method: 'POST' | 'PUT' | 'DELETE',
  path: string,
  request: { body?: Fields; query?: Query } = {},
): Promise<unknown> {
  const reply = await unifi.send('access', API_ROOT + path, { method, ...request });
  return fieldsIn(reply).data;
}

/** Undefined where the token lacks the permission, or this version of Access the endpoint. */
export async function ifAvailable<T>(read: Promise<T>): Promise<T | undefined> {
  try {
    return await read;
  } catch (error) {
    if (isMissing(error) || isRefused(error)) return undefined;
    throw error;
  }
}

function isMissing(error: unknown): boolean {
  if (!(error instanceof ConsoleError)) return false;
  return error.failure.status === 404 || MISSING.includes(error.failure.code ?? '');
}

function isRefused(error: unknown): boolean {
  if (!(error instanceof ConsoleError)) return false;
  const { status, code } = error.failure;
  return status === 401 || status === 403 || code === 'CODE_UNAUTHORIZED';
}

/** An empty list may come as null, and devices come as one list per door. */
function rowsOf(data: unknown, path: string): Fields[] {
  if (data === null) return [];
  if (Array.isArray(data)) return recordsIn(data.flat());
  throw unexpected(path);
}

function unexpected(path: string): ConsoleError {
  return new ConsoleError(`UniFi Access answered ${path} in a form that this server cannot read.`);
}
