import {
  isJSONRPCNotification,
  isJSONRPCRequest,
  isJSONRPCResponse,
  type Transport,
} from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { isFields } from '../common/json.js';
import { errorResponse, INVALID_REQUEST, isRequestId } from './json-rpc.js';
import { MODERN_REVISION } from './protocol.js';
import { createSdkServer } from './sdk-server.js';
import type { McpClient, ToolMethods } from './tool-methods.js';

/** Hands a message to the SDK. */
export type Relay = (message: unknown) => void;

/** The SDK's side of a stdio connection, for the messages that are not everyday ones. */
export function connectSdk(
  methods: ToolMethods,
  client: () => McpClient,
  send: (message: unknown) => void,
): Relay {
  const transport: Transport = {
    start: async () => {},
    send: async (message) => send(message),
    close: async () => {},
  };
  serveStdio(
    ({ era }) =>
      createSdkServer(methods, () =>
        era === 'modern' ? { ...client(), revision: MODERN_REVISION } : client(),
      ),
    { transport, maxSubscriptions: 0 },
  );
  return (message) => {
    if (isJSONRPCRequest(message) || isJSONRPCNotification(message) || isJSONRPCResponse(message)) {
      transport.onmessage?.(message);
    } else {
      const id = isFields(message) && isRequestId(message.id) ? message.id : null;
      send(errorResponse(INVALID_REQUEST, 'This is not a JSON-RPC message.', id));
    }
  };
}
