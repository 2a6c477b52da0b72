import { isIPv4, isIPv6 } from 'node:net';

export interface Address {
  /** A name or an IP address, without brackets. */
  readonly host: string;
  readonly port?: number;
}

/** A host as people type or paste it: bare, or with a scheme, brackets, a port or a path. */
export function parseAddress(typed: string): Address {
  const [authority = ''] = typed.replace(/^https?:\/\//i, '').split(/[/?#]/, 1);
  const written = `https://${bracketed(authority)}`;
  const url = URL.canParse(written) && !/[@\s]|:$/.test(authority) ? new URL(written) : undefined;
  // URL would read 192.168.1 or 192.168.001.010 as another address than the one meant.
  if (!url || url.port === '0' || (isIPv4(url.hostname) && !authority.startsWith(url.hostname))) {
    throw new Error('must be a host name or an IP address, with a port if need be');
  }
  const port = /:(\d+)$/.exec(written)?.[1];
  return { host: url.hostname.replace(/^\[|\]$/g, ''), port: port ? Number(port) : undefined };
}

export function formatAddress({ host, port }: Required<Address>): string {
  return `${bracketed(host)}:${port}`;
}

/** The colons are looked for first, since Node takes milliseconds to compile its pattern for IPv6. */
function bracketed(host: string): string {
  return /:.*:/.test(host) && isIPv6(host) ? `[${host}]` : host;
}
