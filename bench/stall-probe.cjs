// Preloaded to find the longest time for which the event loop was held. It counts the main thread's
// CPU time, from Linux's scheduler, so other work on the machine does not count.
const { openSync, readSync } = require('node:fs');
const { isMainThread } = require('node:worker_threads');

const LARGE_REPLY = 100_000;

if (isMainThread) {
  const [file, buffer] = [openSync('/proc/thread-self/schedstat'), Buffer.alloc(64)];
  const cpuMs = () =>
    parseInt(buffer.toString('latin1', 0, readSync(file, buffer, 0, 64, 0))) / 1e6;
  let [last, longest, parsing] = [cpuMs(), 0, 0];

  // The longest parse of each turn is left out, since nothing can divide it.
  const parse = JSON.parse;
  JSON.parse = (text, reviver) => {
    if (!(text?.length > LARGE_REPLY)) return parse(text, reviver);
    const start = cpuMs();
    const value = parse(text, reviver);
    parsing = Math.max(parsing, cpuMs() - start);
    return value;
  };
  const endTurn = () => {
    const now = cpuMs();
    [last, longest, parsing] = [now, Math.max(longest, now - last - parsing), 0];
  };
  setInterval(endTurn, 1).unref();

  process.longestStallMs = () => {
    endTurn();
    const found = longest;
    longest = 0;
    return found;
  };
}
