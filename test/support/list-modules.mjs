// With `node --import`, names on stderr each module that the program goes on to import.
import { writeSync } from 'node:fs';
import { register } from 'node:module';
import { isMainThread } from 'node:worker_threads';

if (isMainThread) register(import.meta.url);

export function load(url, context, next) {
  writeSync(2, `loaded ${url.replace(/^.*\/node_modules\//, '')}\n`);
  return next(url, context);
}
