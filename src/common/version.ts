import { createRequire } from 'node:module';

const manifest = createRequire(import.meta.url)('mcp-unifi/package.json') as { version: string };

export const VERSION = manifest.version;
