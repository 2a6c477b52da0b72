import { FastifyAdapter } from '@nestjs/platform-fastify';
import type { FastifyReply, FastifyServerOptions } from 'fastify';
import type { HttpSettings } from '../config/settings.js';
import {
  HEADERS_TIMEOUT_MS,
  MAX_CONNECTIONS,
  MAX_MESSAGE_BYTES,
  REQUEST_TIMEOUT_MS,
} from './limits.js';
import { parseMessage } from './parse-message.js';

/** Fastify with this server's limits, TLS and body parser. */
export function createAdapter({ tls }: HttpSettings): FastifyAdapter {
  const timeouts = { headersTimeout: HEADERS_TIMEOUT_MS, connectionsCheckingInterval: 1000 };
  const options: FastifyServerOptions = {
    ...(tls
      ? { https: { ...tls, ...timeouts, handshakeTimeout: HEADERS_TIMEOUT_MS } }
      : { http: timeouts }),
    bodyLimit: MAX_MESSAGE_BYTES,
    requestTimeout: REQUEST_TIMEOUT_MS,
    // `InFlightRequests` has let the calls finish by then; what is left is idle or past its grace.
    forceCloseConnections: true,
    // Without these, Fastify loads its own two compilers at each start.
    schemaController: {
      compilersFactory: { buildValidator: noSchemas, buildSerializer: noSchemas },
    },
    frameworkErrors: (_error, _request, reply: FastifyReply) =>
      void reply.code(400).send({ error: 'The URL is not valid.' }),
  };
  const adapter: FastifyAdapter = new FastifyAdapter({ ...options, skipMiddie: true });

  const fastify = adapter.getInstance();
  fastify.server.maxConnections = MAX_CONNECTIONS;
  // Every body is JSON, whatever its label: `curl -d` and Home Assistant send other types.
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser('*', { parseAs: 'buffer' }, async (_: unknown, body: Buffer) =>
    parseMessage(body),
  );
  return adapter;
}

function noSchemas(): never {
  throw new Error('Routes take no Fastify schema. Validate with `validationPipe`.');
}
