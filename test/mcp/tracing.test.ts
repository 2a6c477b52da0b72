import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { Cli } from '../support/cli.js';
import { rpc } from './clients.js';

it('exports a span for each call over OTLP, without arguments or results', async () => {
  let exported = '';
  const collector = createServer((request, response) => {
    void text(request).then((body) => {
      exported += `${request.url} ${body}`;
      response.end();
    });
  }).listen(0, '127.0.0.1');
  await once(collector, 'listening');
  const cli = new Cli({
    MCP_TRANSPORT: 'stdio',
    MCP_UNIFI_OTEL_ENABLED: 'on',
    MCP_UNIFI_OTEL_SERVICE_NAME: 'unifi-lab',
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${(collector.address() as AddressInfo).port}`,
  });
  onTestFinished(async () => {
    collector.close();
    await cli.close();
  });

  const running = cli.spawn([]);
  running.child.stdin.end(
    JSON.stringify(rpc('tools/call', { name: 'list_clients', arguments: { search: 'NAS' } })),
  );
  expect((await running.ended).stdout).toContain('NAS');
  expect(exported).toMatch(/^\/v1\/traces [^]*unifi-lab[^]*mcp\.tool\/list_clients[^]*success/);
  expect(exported).not.toContain('NAS');
});
