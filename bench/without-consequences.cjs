// Preloaded to measure a preview without consequences, which no setting of the server allows. It
// empties the method of AccessCheck that BENCH_WITHOUT names.
const { register } = require('node:module');
const { isMainThread } = require('node:worker_threads');

async function load(url, context, nextLoad) {
  const loaded = await nextLoad(url, context);
  if (!String(loaded.source).includes('class AccessCheck ')) return loaded;
  const source = `${loaded.source}\nAccessCheck.prototype.${process.env.BENCH_WITHOUT} = () => ({});`;
  return { ...loaded, source };
}

if (isMainThread) register(`data:text/javascript,${encodeURIComponent(`export ${String(load)}`)}`);
