import { expect, it, onTestFinished, vi } from 'vitest';
import { LOCAL_OPERATOR } from '../../src/auth/local-operator.js';
import { Dispatcher } from '../../src/tools/dispatch/dispatcher.js';
import { sampleReads } from '../support/sample-reads.js';
import { startWholeServer, toolsOf, writesTo } from '../support/whole-catalogue.js';

it('answers every read on a large site within 48 KB, and without a write', async () => {
  const server = await startWholeServer({ simulator: { clients: 2000, devices: 200 } });
  onTestFinished(() => server.close());
  const samples = await sampleReads(await toolsOf(server), (tool, args) => server.run(tool, args));

  const faults: string[] = [];
  for (const [tool, args] of samples) {
    const { ok, body } = await server.call(tool, args);
    const bytes = Buffer.isBuffer(body) ? 0 : Buffer.byteLength(JSON.stringify(body));
    if (!ok) faults.push(`${tool}: ${body.error}`);
    else if (bytes > 48_000 && tool !== 'backup_config') faults.push(`${tool}: ${bytes} bytes`);
  }
  expect(samples.length).toBeGreaterThan(60);
  expect(faults).toEqual([]);
  expect(writesTo(server)).toEqual([]);
});

it('asks the console no more for 32 readers at once than for two, with the cache off', async () => {
  const server = await startWholeServer({ env: { MCP_UNIFI_CACHE_TTL_MS: '0' } });
  onTestFinished(() => server.close());
  const samples = await sampleReads(await toolsOf(server), (tool, args) => server.run(tool, args));
  const dispatcher = server.app.get(Dispatcher);
  const requestsFor = async (readers: number, tool: string, args: object) => {
    const before = server.simulator.requests.length;
    const call = () => dispatcher.call({ caller: LOCAL_OPERATOR, tool, args });
    // Readers on both sides of a second would ask for different time spans.
    vi.useFakeTimers({ toFake: ['Date'] });
    await Promise.all(Array.from({ length: readers }, call)).finally(() => vi.useRealTimers());
    return server.simulator.requests.length - before;
  };

  const wasteful: string[] = [];
  for (const [tool, args] of samples) {
    const [one, many] = [await requestsFor(1, tool, args), await requestsFor(32, tool, args)];
    if (many > 2 * one) wasteful.push(`${tool}: ${many} requests against ${one}`);
  }
  expect(wasteful).toEqual([]);
});
