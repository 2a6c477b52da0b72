import { expect, it, onTestFinished } from 'vitest';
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
