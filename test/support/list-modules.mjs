// With `node --import`, names on stderr each package and each folder of ours that the program loads.
import { writeSync } from 'node:fs';
import { register } from 'node:module';
import { isMainThread } from 'node:worker_threads';

if (isMainThread) register(import.meta.url);

const named = new Set();

export async function load(url, context, next) {
  const loaded = await next(url, context);
  // A chunk of the bundle names each of its modules in a comment.
  const bundled = String(loaded.source ?? '').match(/(?<=^\/\/ )\S+\.[cm]?js$/gm) ?? [];
  const names = [url, ...bundled].map(nameOf).filter((name) => !named.has(name) && named.add(name));
  writeSync(2, names.map((name) => `loaded ${name}\n`).join(''));
  return loaded;
}

function nameOf(path) {
  const [, name] = /.*node_modules\/((@[^/]+\/)?[^/]+)/.exec(path) ?? [];
  return name ?? path.replace(/[^/]*$/, '').replace(/^.*\/dist\//, 'dist/');
}
