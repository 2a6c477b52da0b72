import { uniqBy } from 'es-toolkit/array';
import { describe, expect, it, onTestFinished } from 'vitest';
import { testWrites } from '../catalogue/write-suite.js';
import { relayed, startPatientCloudServer } from '../support/cloud.js';
import { watchConnector } from '../support/cloud-document.js';
import { sampleReads } from '../support/sample-reads.js';
import { toolsOf, writesTo } from '../support/whole-catalogue.js';
import { writeCases } from '../support/write-case.js';

watchConnector();

const ALL = Boolean(process.env.TEST_ALL_CASES);
/** One for each API that is written to. */
const SAMPLE = ['create_vlan', 'create_firewall_policy', 'create_dns_record', 'update_camera'];

const reachable = writeCases.filter(({ app }) => app !== 'access');
const sample = uniqBy(
  reachable.filter(
    ({ tool, profiles }) => SAMPLE.includes(tool) && (profiles?.includes(10) ?? true),
  ),
  ({ tool }) => tool,
);

describe.for(ALL ? ([9, 10, 11] as const) : ([10] as const))(
  'through the cloud, on Network %s',
  (profile) => {
    const cases = ALL ? reachable.filter(({ isNetwork }) => isNetwork || profile === 10) : sample;
    testWrites(cases, profile, {}, startPatientCloudServer);
  },
);

it('answers every read through the cloud, or says what the connector cannot do', async () => {
  const simulator = ALL ? { clients: 2000, devices: 200 } : {};
  const server = await startPatientCloudServer({ simulator });
  onTestFinished(() => server.close());
  const tools = await toolsOf(server);
  const ofAccess = tools.filter(({ module }) => module === 'access');
  const others = tools.filter(({ module }) => module !== 'access');
  const samples = await sampleReads(others, (tool, args) => server.run(tool, args));

  const errors: Record<string, string> = {};
  for (const [tool, args] of samples) {
    const { ok, body } = await server.call(tool, args);
    if (!ok) errors[tool] = body.error;
  }
  const noRoute = expect.stringContaining("not the console's own routes");
  expect(errors).toEqual({
    get_console_firmware: noRoute,
    get_console_info: noRoute,
  });
  expect(samples.length).toBeGreaterThan(60);
  expect(writesTo(server)).toEqual([]);

  const plain = ofAccess.filter(
    ({ effect, inputSchema }) => effect === 'read' && !inputSchema.required?.length,
  );
  expect(plain.length).toBeGreaterThan(5);
  for (const { name } of plain) {
    expect((await server.call(name)).body.error, name).toMatch(
      /does not reach UniFi Access|WebSocket/,
    );
  }

  expect(relayed(server).length).toBeGreaterThan(100);
  expect(relayed(server).filter(({ status }) => status === 429 || status === 403)).toEqual([]);
});
