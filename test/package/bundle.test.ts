import { expect, it, onTestFinished, vi } from 'vitest';
import { startTestServer } from '../../src/testing/index.js';
import { Cli, preloading } from '../support/cli.js';
import { sampleReads } from '../support/sample-reads.js';

/** Options that stop a process's clock, so that replies which hold the time can be compared. */
function stoppedAt(now: number) {
  const script = `import { mock } from 'node:test'; mock.timers.enable({ apis: ['Date'], now: ${now} })`;
  return preloading(script);
}

// Most tests run the sources; users run the bundle.
it('lists the same tools as the sources, and answers each read alike', async () => {
  const env = { MCP_UNIFI_ACCESS_WRITES: 'true' };
  const sources = await startTestServer({ env });
  const cli = new Cli({
    ...sources.simulator.env,
    ...env,
    MCP_HOST: '127.0.0.1',
    MCP_PORT: '0',
    MCP_UNIFI_MODULES_ENABLED: 'network,protect,access',
    MCP_UNIFI_AUTH_TOKENS: `admin:${sources.tokens.admin}:*|admin|approve`,
  });
  onTestFinished(async () => {
    vi.useRealTimers();
    await cli.close();
    await sources.close();
  });
  const now = Date.now();
  const url = await cli.spawn([], stoppedAt(now)).listening();
  vi.useFakeTimers({ toFake: ['Date'], now });
  const headers = { authorization: `Bearer ${sources.tokens.admin}` };

  const { body: listing } = await sources.request('/tools');
  expect(await (await fetch(`${url}/tools`, { headers })).json()).toEqual(listing);

  const reads = await sampleReads(listing.tools, (tool, args) => sources.run(tool, args));
  expect(reads.length).toBeGreaterThan(100);
  for (const [name, args] of reads) {
    const body = JSON.stringify(args);
    const reply = await fetch(`${url}/tools/${name}`, { method: 'POST', headers, body });
    const expected = await sources.call(name, args);
    const bundled = Buffer.isBuffer(expected.body)
      ? Buffer.from(await reply.arrayBuffer())
      : await reply.json();
    expect.soft([reply.status, expected.status], name).toEqual([200, 200]);
    expect.soft(bundled, name).toEqual(expected.body);
  }
});
