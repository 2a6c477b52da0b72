import { readReloadableFile } from '../../config/reloadable-file.js';

export function readTokenFile(path: string | undefined): string | undefined {
  return path === undefined ? undefined : readReloadableFile('MCP_UNIFI_AUTH_TOKEN_FILE', path);
}
