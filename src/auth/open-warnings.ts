/** What to tell the operator of a server that lets everyone in. */
export function openWarnings(host: string): string[] {
  const off =
    'AUTHENTICATION IS OFF (MCP_UNIFI_AUTH_REQUIRED=false and no tokens): ' +
    'whoever reaches this port can use every tool.';
  const exposed =
    `MCP_HOST=${host} listens on all interfaces without authentication. ` +
    'Set MCP_UNIFI_AUTH_TOKENS, or let only an authenticating proxy reach this port.';
  return /^[0.:]+$/.test(host) ? [off, exposed] : [off];
}
