import { describe, expect, it, onTestFinished } from 'vitest';
import { startCloud } from '../../src/simulator/index.js';
import { connectorChecker, watchConnector } from '../support/cloud-document.js';
import { withoutReference } from '../support/reference.js';

describe.skipIf(withoutReference)("the simulated connector, against Ubiquiti's document", () => {
  watchConnector();

  it('gives each documented error in the documented form', async () => {
    const cloud = await startCloud();
    onTestFinished(() => cloud.close());
    const url = `${cloud.url}/v1/connector/consoles/${cloud.first.id}/proxy/network/status`;
    const ask = async () => (await fetch(url, { headers: { 'x-api-key': cloud.apiKey } })).status;
    for (const status of [400, 401, 403, 408, 500, 502]) {
      cloud.faults.add({ status, times: 1 });
      expect(await ask()).toBe(status);
    }
    cloud.first.recentRequests = Array(100).fill(Date.now());
    expect(await ask()).toBe(429);
  });

  it('would notice a wrong path, key, body or error', () => {
    const body = Buffer.from(JSON.stringify({ httpStatusCode: '408', code: 'late' }));
    const reply = { status: 408, headers: { 'content-type': 'application/json' }, body };
    const exchange = { method: 'POST', path: '/v1/connector/x', body: 'text', headers: {}, reply };
    expect(connectorChecker()(exchange)).toHaveLength(5);
  });

  it("would notice a relayed reply that its application's document rules out", () => {
    const path = `/v1/connector/consoles/${'A'.repeat(60)}:1/proxy/network/integration/v1/sites`;
    const reply = { status: 200, headers: { 'content-type': 'application/json' }, body: '{}' };
    expect(
      connectorChecker()({ method: 'GET', path, headers: { 'x-api-key': 'k' }, reply }),
    ).toEqual([expect.stringContaining("required property 'data'")]);
  });
});
