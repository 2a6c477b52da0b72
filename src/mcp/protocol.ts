import type { IncomingHttpHeaders } from 'node:http';
import type { Fields } from '../common/json.js';
import { VERSION } from '../common/version.js';
import type { ListRequest } from '../tools/tool-request.js';
import type { RpcMessage } from './json-rpc.js';

/** The revision in which each request carries its own envelope, with no handshake. */
export const MODERN_REVISION = '2026-07-28';
/** The revisions that begin with `initialize`, newest first. */
export const HANDSHAKE_REVISIONS = [
  '2025-11-25',
  '2025-06-18',
  '2025-03-26',
  '2024-11-05',
  '2024-10-07',
] as const;
/** What a client speaks if it does not say. */
export const ASSUMED_REVISION = '2025-03-26';
export const BATCH_REVISION = '2025-03-26';
export const FIRST_STRUCTURED_REVISION = '2025-06-18';

export const RESERVED_META = 'io.modelcontextprotocol/';
export const META = {
  revision: 'io.modelcontextprotocol/protocolVersion',
  capabilities: 'io.modelcontextprotocol/clientCapabilities',
  clientInfo: 'io.modelcontextprotocol/clientInfo',
  serverInfo: 'io.modelcontextprotocol/serverInfo',
} as const;

export const SERVER_INFO = { name: 'UniFi', version: VERSION };

export const SERVER_OPTIONS = { capabilities: { tools: {}, prompts: {} } };

/** How the server reaches a client while it works on that client's request. */
export interface Channel {
  notify(method: string, params: Fields): void;
  /** Gives the client's result. Rejects on its error, and once `signal` aborts. Stdio only. */
  request?(method: string, params: Fields, signal: AbortSignal): Promise<unknown>;
}

/** Who asks, through which view, in which revision. */
export interface McpClient extends ListRequest {
  readonly revision: string;
  /** From the handshake or the envelope. Over HTTP, which has no sessions, only from the envelope. */
  readonly capabilities?: Fields;
  readonly channel?: Channel;
}

/** Gives a response head. */
export type Method = (client: McpClient, params: Fields, abort: AbortController) => Promise<Buffer>;

/** What every session serves. */
export interface McpServer {
  readonly methods: Readonly<Record<string, Method>>;
  readonly instructions: (client: McpClient) => Promise<string>;
}

/** One message, with all that its answer needs. */
export interface Exchange {
  readonly server: McpServer;
  readonly client: McpClient;
  readonly message: RpcMessage;
  /** Undefined over stdio. */
  readonly headers: IncomingHttpHeaders | undefined;
  readonly abort: AbortController;
}

export function isKnownRevision(revision: string): boolean {
  return revision === MODERN_REVISION || HANDSHAKE_REVISIONS.some((known) => known === revision);
}
