// Builds the server, the example plugin and the operator page, side by side.
// `npm test` passes `--noCheck`, which leaves out the types and so most of the time.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { compile } from './compile.mjs';

async function run(command) {
  const [code] = await once(spawn(command, { shell: true, stdio: 'inherit' }), 'close');
  if (code !== 0) process.exit(code ?? 1);
}

rmSync('dist', { recursive: true, force: true });
await Promise.all([
  compile('.').then(() => import('./bundle.mjs')),
  compile('examples/plugin'),
  run('npm run build:web'),
  process.argv.includes('--noCheck') ||
    run('tsc --emitDeclarationOnly && tsc -p examples --noEmit'),
]);
