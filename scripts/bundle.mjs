// Bundles the compiler's output in place. Node would spend most of a start on finding and compiling
// small files one by one; here each lazy import is a chunk, which loads only when it is needed.
import { resolve } from 'node:path';
import { mapValues } from 'es-toolkit/object';
import { build } from 'rolldown';
import manifest from '../package.json' with { type: 'json' };
import { licenceNotices } from './licence-notices.mjs';
import { wholePackages } from './whole-packages.mjs';

/** What a usual start or command loads. Each is bundled with all that it imports; the rest stay in node_modules. */
const AT_START = [
  '@exodus/bytes',
  '@fastify/static',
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
  'semver',
  'string-width',
  'text-table',
  'undici',
  'untildify',
];
/** Bundled too, and so must be any package that imports them: a second copy would share no state. */
const NEST = /^(@nestjs\/|nestjs-|class-|reflect-metadata$|rxjs$)/;
/** Nest and Fastify import these on demand, for features that the server does not use. */
const OPTIONAL = [
  /^@nestjs\/(microservices|websockets|platform-express)\b/,
  /^@fastify\/(static|view|multipart|ajv-compiler|fast-json-stringify-compiler)\b/,
  /^(file-type|light-my-request)\b/,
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
 * Each of these is one chunk, with all that it imports and no earlier one holds. Left to itself, the
 * bundler would spread a start over a hundred files. A command that needs any part of a chunk loads
 * all of it, so the light ones come first.
 */
const CHUNKS = {
  basics:
    /dist.(cli.run-command|common.version|audit.entry.call-status)\.js|es-toolkit.dist.(?!compat)/,
  settings: /dist.(config.load-settings|store.private-files|common.variables)\.js/,
  'audit-files': /dist.audit.(verify.log-verifier|files.log-files|search.chain-heads)\.js/,
  'field-rules': /dist.field-rules.|node_modules.(ipaddr\.js|semver.functions.(coerce|gte)\.js)/,
  store: /dist.store.store\.js/,
  app: /(?<!node_modules.*)dist.(app|index|internal)\.js/,
  network: /dist.modules.network.network\.module\.js/,
};

const entries = [...Object.values(manifest.bin), 'dist/index.js', 'dist/testing/index.js'];

await build({
  input: Object.fromEntries(entries.map((file) => [file.replace(/^dist\/|\.js$/g, ''), file])),
  platform: 'node',
  tsconfig: false,
  external(id, importer = '') {
    if (importer.includes('node_modules')) return OPTIONAL.some((name) => name.test(id));
    const name = /^(@[^/]+\/)?[^/]*/.exec(id)[0];
    return name in manifest.dependencies && !AT_START.includes(name) && !NEST.test(name);
  },
  resolve: { alias: mapValues(ES_MODULES, (path) => resolve('node_modules', path)) },
  preserveEntrySignatures: 'allow-extension',
  plugins: [
    wholePackages(['@nestjs/common', '@nestjs/core', 'class-transformer', 'class-validator']),
    licenceNotices('THIRD-PARTY-NOTICES.txt'),
  ],
  // Not minified: that saves a twentieth of a start and makes every stack trace unreadable.
  output: {
    dir: 'dist',
    chunkFileNames: 'chunks/[name]-[hash].js',
    codeSplitting: { groups: Object.entries(CHUNKS).map(([name, test]) => ({ name, test })) },
    // One character beyond Latin-1 would double the memory that a chunk's text takes.
    charset: 'ascii',
    keepNames: true,
    comments: false,
  },
});
