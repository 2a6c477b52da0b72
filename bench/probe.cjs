// Preloaded into each measured process, so that all report their cost in the same way.
const { readFileSync } = require('node:fs');

/** Linux only. `maxRSS` would start at the size of the benchmark's own process. */
const peakKb = () => Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]);

process.on('message', () => {
  const { userCPUTime, systemCPUTime } = process.resourceUsage();
  process.send({
    cpuMs: (userCPUTime + systemCPUTime) / 1000,
    residentMb: process.memoryUsage.rss() / 2 ** 20,
    peakMb: peakKb() / 1024,
    stallMs: process.longestStallMs?.(),
  });
});
// The thread of a module hook loads this too, and has no channel.
process.channel?.unref();
