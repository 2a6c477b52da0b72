import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

// Found from the package's root, which holds whether this code runs from source or from a bundle.
const manifest = createRequire(import.meta.url).resolve('mcp-unifi/package.json');

/** Where `npm run build:web` puts the operator page. */
export const PAGE_FOLDER = join(dirname(manifest), 'dist', 'web');

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "font-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
];

export const PAGE_HEADERS = {
  'content-security-policy': POLICY.join('; '),
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  'x-frame-options': 'DENY',
};
