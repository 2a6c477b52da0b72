import type { FastifyRequest } from 'fastify';

/** Where the client sent the request. The Host header is the client's text, so it is parsed. */
export function originOf({ protocol, host }: FastifyRequest): string {
  const origin = `${protocol}://${host}`;
  return URL.canParse(origin) && !host.includes('"') ? new URL(origin).origin : '';
}
