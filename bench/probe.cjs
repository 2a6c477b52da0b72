// Preloaded into each measured process, so that all report their cost in the same way.
process.on('message', () => {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  process.send({
    cpuMs: (userCPUTime + systemCPUTime) / 1000,
    residentMb: process.memoryUsage.rss() / 2 ** 20,
    peakMb: maxRSS / 1024,
    stallMs: process.longestStallMs?.(),
  });
});
// The thread of a module hook loads this too, and has no channel.
process.channel?.unref();
