import { type Fields, isFields } from '../common/json.js';
import { argumentsOf } from '../tools/parse-args.js';
import { isRequestId, type RpcMessage } from './json-rpc.js';
import { HANDSHAKE_REVISIONS, META, MODERN_REVISION, RESERVED_META } from './protocol.js';

const CALL_PARAMS = ['_meta', 'name', 'arguments'];
const ENVELOPE: readonly string[] = [META.revision, META.capabilities, META.clientInfo];

/**
 * Mends, in place, what clients commonly send and the SDKs would refuse, so that it means the same
 * whichever way the request then takes.
 */
export function mend({ method, params }: RpcMessage): void {
  if (method === 'tools/list' && (params.cursor === null || params.cursor === '')) {
    delete params.cursor;
  }
  if (method !== 'tools/call') return;
  // A server that offers no tasks must run the call as usual.
  if ('task' in params) delete params.task;
  params.arguments = argumentsOf(params.arguments) ?? params.arguments;
}

/**
 * Whether this is an everyday request in the given revision, which is answered from cached bytes.
 * All else, and so every protocol error, is left to the SDK, which parses and serialises anew.
 */
export function isPlainToolRequest({ method, params }: RpcMessage, revision: string): boolean {
  const names = Object.keys(params);
  const hasPlainParams =
    method === 'tools/call'
      ? typeof params.name === 'string' &&
        isFields(params.arguments) &&
        names.every((name) => CALL_PARAMS.includes(name))
      : method === 'tools/list' && names.every((name) => name === '_meta');
  return hasPlainParams && hasPlainMeta(params, revision);
}

/** The revision that an everyday `initialize` settles on: the one asked for, else the newest. */
export function negotiated({ method, params }: RpcMessage): string | undefined {
  if (method !== 'initialize') return undefined;
  const { protocolVersion: asked, capabilities, clientInfo } = params;
  const revision = HANDSHAKE_REVISIONS.find((known) => known === asked) ?? HANDSHAKE_REVISIONS[0];
  const isPlain =
    typeof asked === 'string' &&
    isFields(capabilities) &&
    isClientInfo(clientInfo) &&
    hasPlainMeta(params, revision);
  return isPlain ? revision : undefined;
}

function hasPlainMeta({ _meta: meta = {} }: Fields, revision: string): boolean {
  if (!isFields(meta)) return false;
  if (meta.progressToken !== undefined && !isRequestId(meta.progressToken)) return false;
  const reserved = Object.keys(meta).filter((key) => key.startsWith(RESERVED_META));
  if (revision !== MODERN_REVISION) {
    return reserved.length === 0 && HANDSHAKE_REVISIONS.some((known) => known === revision);
  }
  return (
    meta[META.revision] === revision &&
    isCapabilities(meta[META.capabilities]) &&
    (meta[META.clientInfo] === undefined || isClientInfo(meta[META.clientInfo])) &&
    reserved.every((key) => ENVELOPE.includes(key))
  );
}

function isCapabilities(value: unknown): boolean {
  return isFields(value) && Object.values(value).every(isFields);
}

function isClientInfo(value: unknown): boolean {
  return isFields(value) && typeof value.name === 'string' && typeof value.version === 'string';
}
