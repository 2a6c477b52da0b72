import type { AddressInfo } from 'node:net';
import { Logger } from '@nestjs/common';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { messageOf, StartupError } from '../common/errors.js';
import { VERSION } from '../common/version.js';
import type { HttpSettings } from '../config/settings.js';
import { localUrl } from './local-url.js';

/** Opens the port, and returns the server's URL. */
export async function listen(app: NestFastifyApplication, http: HttpSettings): Promise<string> {
  try {
    await app.listen(http.port, http.host);
  } catch (error) {
    throw new StartupError(`Cannot listen: ${messageOf(error)}. Change MCP_HOST or MCP_PORT.`);
  }
  const { port } = app.getHttpServer().address() as AddressInfo;
  const url = localUrl(http.host, port, http.tls !== undefined);
  new Logger('Server').log(`mcp-unifi ${VERSION} listens on ${http.host}; MCP is at ${url}/mcp`);
  return url;
}
