// Bundles the compiler's output in place. Node would spend most of a start on finding and compiling
// small files one by one; here each lazy import is a chunk, which loads only when it is needed.
import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { mapValues } from 'es-toolkit/object';
import { build } from 'rolldown';
import manifest from '../package.json' with { type: 'json' };
import { licenceNotices } from './licence-notices.mjs';
import { wholePackages } from './whole-packages.mjs';

/** What usual sessions and commands load, with all that it imports. The rest stay in node_modules. */
const BUNDLED = [
  '@exodus/bytes',
  '@fastify/static',
  '@modelcontextprotocol/sdk',
  '@modelcontextprotocol/server',
  'commander',
  'env-paths',
  'es-toolkit',
  'fastest-levenshtein',
  'ipaddr.js',
  'kysely',
  'lru-cache',
  'ms',
  'p-limit',
  'pino',
  'pino-pretty',
  'prom-client',
  'rate-limiter-flexible',
  'semver',
  'string-width',
  'text-table',
  'undici',
  'untildify',
  'ws',
];
/** Bundled too, and so must be any package that imports them: a second copy would share no state. */
const NEST = /^(@nestjs\/|nestjs-|class-|reflect-metadata$|rxjs$)/;
/** Nest, Fastify and ws import these on demand, for features that the server does not use. */
const OPTIONAL = [
  /^@nestjs\/(microservices|websockets|platform-express)\b/,
  /^@fastify\/(static|view|multipart|ajv-compiler|fast-json-stringify-compiler)\b/,
  /^(file-type|light-my-request|bufferutil|utf-8-validate)\b/,
];

/** The same packages as ES modules, from which the bundler can leave out what is not used. */
const ES_MODULES = {
  'class-transformer/cjs': 'class-transformer/esm2015',
  'class-transformer': 'class-transformer/esm2015',
  'class-validator': 'class-validator/esm2015',
  'class-validator-jsonschema': 'class-validator-jsonschema/src/index.ts',
  rxjs: 'rxjs/dist/esm',
};

/**
 * Each chunk holds the named files and folders, with all that they import and no earlier chunk holds.
 * Left to itself, the bundler would spread a start over a hundred files. A command that needs any
 * part of a chunk loads all of it, so what short commands share with the application comes first.
 */
const CHUNKS = {
  basics: [
    'dist/cli/run-command.js',
    'dist/common/version.js',
    'dist/audit/entry/call-status.js',
    'node_modules/es-toolkit',
  ],
  settings: [
    'dist/config/load-settings.js',
    'dist/common/variables.js',
    'dist/store/private-files.js',
  ],
  'audit-files': [
    'dist/audit/verify/log-verifier.js',
    'dist/audit/files/log-files.js',
    'dist/audit/search/chain-heads.js',
  ],
  // The simulator needs these without the application.
  'field-rules': [
    'dist/field-rules',
    'dist/common/immutable.js',
    'dist/common/memoize-weakly.js',
    'node_modules/ipaddr.js',
    'node_modules/lru-cache',
    'node_modules/semver/functions/coerce.js',
    'node_modules/semver/functions/gte.js',
  ],
  // For the commands that open the database alone.
  store: [
    'dist/store/store.js',
    'dist/store/sqlite/file-broadcast.js',
    'dist/unifi/tls/pin-store.js',
  ],
  app: ['dist/app.js', 'dist/index.js', 'dist/internal.js'],
  network: ['dist/modules/network/network.module.js'],
};

const groups = Object.entries(CHUNKS).map(([name, paths]) => {
  // This throws for a file that was moved, which would otherwise only slow the start.
  const roots = paths.map((path) => realpathSync(path));
  return { name, test: (id) => roots.some((root) => id.startsWith(root)) };
});

const entries = [...Object.values(manifest.bin), 'dist/index.js', 'dist/testing/index.js'];

await build({
  input: Object.fromEntries(entries.map((file) => [file.replace(/^dist\/|\.js$/g, ''), file])),
  platform: 'node',
  tsconfig: false,
  external(id, importer = '') {
    if (importer.includes('node_modules')) return OPTIONAL.some((name) => name.test(id));
    const name = /^(@[^/]+\/)?[^/]*/.exec(id)[0];
    return name in manifest.dependencies && !BUNDLED.includes(name) && !NEST.test(name);
  },
  resolve: { alias: mapValues(ES_MODULES, (path) => resolve('node_modules', path)) },
  // A command that shares only a constant with a chunk then does not load that chunk.
  optimization: { inlineConst: true },
  preserveEntrySignatures: 'allow-extension',
  plugins: [
    wholePackages(['@nestjs/common', '@nestjs/core', 'class-transformer', 'class-validator']),
    licenceNotices('THIRD-PARTY-NOTICES.txt'),
  ],
  // Not minified: that saves a twentieth of a start and makes every stack trace unreadable.
  output: {
    dir: 'dist',
    chunkFileNames: 'chunks/[name]-[hash].js',
    codeSplitting: { groups },
    // One character beyond Latin-1 would double the memory that a chunk's text takes.
    charset: 'ascii',
    keepNames: true,
    comments: false,
  },
});
