import { type Fields, fieldsIn, isFields, textOf } from '../common/json.js';
import { responseHead, type RpcMessage } from './json-rpc.js';
import {
  HANDSHAKE_REVISIONS,
  type McpClient,
  META,
  SERVER_INFO,
  SERVER_OPTIONS,
} from './protocol.js';

/** What a client says of itself. */
type Handshake = Required<Pick<McpClient, 'revision' | 'capabilities'>>;

/** From the params of a valid `initialize`. The revision is the one asked for, else the newest. */
export function handshakeIn(params: Fields): Handshake | undefined {
  const { protocolVersion: asked, capabilities, clientInfo } = params;
  if (typeof asked !== 'string' || !isFields(capabilities) || !isClientInfo(clientInfo)) {
    return undefined;
  }
  const revision = HANDSHAKE_REVISIONS.find((known) => known === asked) ?? HANDSHAKE_REVISIONS[0];
  return { revision, capabilities };
}

export function initializeResult(protocolVersion: string, instructions: string): Buffer {
  return responseHead(
    JSON.stringify({ protocolVersion, serverInfo: SERVER_INFO, ...SERVER_OPTIONS, instructions }),
  );
}

/** From 2026-07-28 on, each message says the same in its `_meta`. This does not check it. */
export function envelopeOf({ params: { _meta: meta } }: RpcMessage): Handshake | undefined {
  if (!isFields(meta) || !(META.revision in meta)) return undefined;
  return { revision: textOf(meta[META.revision]), capabilities: fieldsIn(meta[META.capabilities]) };
}

export function isClientInfo(value: unknown): boolean {
  return isFields(value) && typeof value.name === 'string' && typeof value.version === 'string';
}
