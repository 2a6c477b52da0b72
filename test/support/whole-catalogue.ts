import { LOCAL_OPERATOR } from '../../src/auth/local-operator.js';
import { startCloud } from '../../src/simulator/index.js';
import {
  startTestServer,
  type TestServer,
  type TestServerOptions,
} from '../../src/testing/index.js';
import { Dispatcher } from '../../src/tools/dispatch/dispatcher.js';
import { Fleet } from '../../src/unifi/fleet/fleet.js';

/** A server with every built-in tool switched on. */
export const startWholeServer = (options: TestServerOptions = {}) =>
  startTestServer({
    ...options,
    env: { MCP_UNIFI_ACCESS_WRITES: 'true', MCP_UNIFI_RATE_LIMIT: '100000/s', ...options.env },
  });

export const toolsOf = async (server: TestServer) =>
  (await server.app.get(Dispatcher).list({ caller: LOCAL_OPERATOR })).tools;

export const writesTo = (server: TestServer) =>
  server.simulator.requests.filter(({ write }) => write);

/** With a cloud account beside its console, so that it has the fleet's tools too. */
export async function startMixedServer(options: TestServerOptions = {}) {
  const cloud = await startCloud({ consoles: 3 });
  const server = await startWholeServer({ ...options, env: { ...cloud.env, ...options.env } });
  await server.app.get(Fleet).refresh();
  const close = server.close.bind(server);
  server.close = () => close().then(() => cloud.close());
  return server;
}
