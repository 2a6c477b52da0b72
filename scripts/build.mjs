// Builds the server, the example plugin and the operator page, side by side where it can.
// Arguments go to the compiler: `npm test` passes `--noCheck`, which more than halves its time.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';

async function run(...words) {
  const [code] = await once(spawn(words.join(' '), { shell: true, stdio: 'inherit' }), 'close');
  if (code !== 0) process.exit(code ?? 1);
}

async function buildServer() {
  await run('tsc', ...process.argv.slice(2));
  await Promise.all([import('./bundle.mjs'), run('tsc -p examples')]);
}

rmSync('dist', { recursive: true, force: true });
await Promise.all([buildServer(), run('npm run build:web')]);
