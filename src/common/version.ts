import { createRequire } from 'node:module';
import { dirname } from 'node:path';

const require = createRequire(import.meta.url);
const MANIFEST = require.resolve('mcp-unifi/package.json');

/** The checkout or installed package that this process runs from. */
export const PACKAGE_FOLDER = dirname(MANIFEST);
export const VERSION = (require(MANIFEST) as { version: string }).version;
