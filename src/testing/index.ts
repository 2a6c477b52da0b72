// `mcp-unifi/testing`: the whole server on a simulated console, for tests of tools and plugins.

export { startTestServer } from './start-test-server.js';
export type { TestServerOptions } from './start-test-server.js';
export type { TestReply, TestServer } from './test-server.js';
