import type { FastifyReply, FastifyRequest } from 'fastify';

const PREFLIGHT = {
  'access-control-allow-methods': 'GET, POST, DELETE, OPTIONS',
  'access-control-allow-headers':
    'Authorization, Content-Type, Accept, Last-Event-ID, MCP-Protocol-Version, Mcp-Session-Id, Mcp-Method, Mcp-Name, X-MCP-UniFi-Audience',
  'access-control-max-age': 600,
};

/** Adds the CORS headers for an origin that is already allowed. True if that was the whole reply. */
export function answerCors({ headers, method }: FastifyRequest, reply: FastifyReply): boolean {
  if (headers.origin !== undefined) {
    void reply.headers({
      'access-control-allow-origin': headers.origin,
      'access-control-expose-headers': 'WWW-Authenticate, Retry-After, X-Simulated',
      vary: 'Origin',
    });
  }
  if (method !== 'OPTIONS') return false;
  void reply.headers(PREFLIGHT).send();
  return true;
}
