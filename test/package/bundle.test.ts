import { expect, it, onTestFinished } from 'vitest';
import { startTestServer } from '../../src/testing/index.js';
import { Cli } from '../support/cli.js';

// Most tests run the sources; users run the bundle.
it('lists the same tools as the sources, and answers each plain read alike', async () => {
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
    await cli.close();
    await sources.close();
  });
  const url = await cli.spawn([]).listening();
  const headers = { authorization: `Bearer ${sources.tokens.admin}` };

  const { body: listing } = await sources.request('/tools');
  expect(await (await fetch(`${url}/tools`, { headers })).json()).toEqual(listing);

  const reads = listing.tools.filter(
    ({ name, effect, inputSchema }) =>
      effect === 'read' && !inputSchema.required && !name.startsWith('wait_for_'),
  );
  expect(reads.length).toBeGreaterThan(50);
  for (const { name } of reads) {
    const bundled = await fetch(`${url}/tools/${name}`, { method: 'POST', headers, body: '{}' });
    expect(bundled.status, `${name}: ${await bundled.text()}`).toBe(
      (await sources.call(name)).status,
    );
  }
});
