import { Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Authenticator } from '../auth/http/authenticator.js';
import { Settings } from '../config/settings.js';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** Keeps web pages out: a foreign one by its `Origin`, one that rebinds its name by `Host`. */
@Injectable()
export class OriginPolicy {
  private readonly origins: ReadonlySet<string | undefined>;
  private readonly hosts: ReadonlySet<string | undefined>;
  private readonly hostsAreListed: boolean;

  constructor(
    { http }: Settings,
    private readonly authenticator: Authenticator,
  ) {
    const own = http.publicUrl === undefined ? [] : [new URL(http.publicUrl)];
    this.origins = new Set([
      ...http.allowedOrigins.map((origin) => URL.parse(origin)?.origin ?? origin),
      ...own.map((url) => url.origin),
    ]);
    this.hosts = new Set([
      ...[...http.allowedHosts, http.host].map((host) => hostnameOf(host) ?? host),
      ...own.map((url) => url.hostname),
    ]);
    this.hostsAreListed = http.allowedHosts.length > 0;
  }

  /** Why the request is refused, if it is. */
  objection(request: FastifyRequest): string | undefined {
    const { origin, host = '' } = request.headers;
    // With auth on, a rebound page has no token to send, so any name will do unless some are listed.
    const hostMatters = this.hostsAreListed || !this.authenticator.enabled;
    if (hostMatters && !this.allowsHost(host, request.socket.localAddress)) {
      return 'This Host is not allowed. Add it to MCP_UNIFI_ALLOWED_HOSTS.';
    }
    if (origin !== undefined && !this.allowsOrigin(origin, host)) {
      return 'This Origin is not allowed. Add it to MCP_UNIFI_ALLOWED_ORIGINS.';
    }
    return undefined;
  }

  private allowsHost(host: string, localAddress = ''): boolean {
    const name = hostnameOf(host);
    if (name === undefined) return false;
    // A probe names the address that it connects to, which no web page can rebind.
    const isOwnAddress = [name, `::ffff:${name}`, name.slice(1, -1)].includes(localAddress);
    return LOOPBACK.test(name) || isOwnAddress || this.hosts.has(name) || this.hosts.has('*');
  }

  private allowsOrigin(origin: string, host: string): boolean {
    if (this.origins.has('*')) return true;
    const url = URL.parse(origin);
    if (url === null) return false;
    const isOwn = url.host === URL.parse(`${url.protocol}//${host}`)?.host;
    return isOwn || LOOPBACK.test(url.hostname) || this.origins.has(url.origin);
  }
}

function hostnameOf(host: string): string | undefined {
  return URL.parse(`http://${host}`)?.hostname;
}
