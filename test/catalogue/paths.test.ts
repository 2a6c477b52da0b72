import { expect, it, onTestFinished } from 'vitest';
import { sampleReads } from '../support/sample-reads.js';
import { startWholeServer, toolsOf } from '../support/whole-catalogue.js';
import { writeCases } from '../support/write-case.js';

const ODD_TEXTS = ['x/../strayed', 'x?strayed=1'];
const HOST_ARGS = ['controller', 'search', 'cursor'];

it("lets no text argument add to a request's path or query", { timeout: 240_000 }, async () => {
  const server = await startWholeServer();
  onTestFinished(() => server.close());
  const tools = await toolsOf(server);
  const samples = [
    ...(await sampleReads(tools, (tool, args) => server.run(tool, args))),
    ...writeCases.flatMap(({ tool, args }) =>
      typeof args === 'function' ? [] : [[tool, args] as const],
    ),
  ];

  const faults: string[] = [];
  for (const [tool, args] of new Map(samples)) {
    const { properties = {} } = tools.find(({ name }) => name === tool)!.inputSchema;
    const texts = Object.keys(properties).filter(
      (name) =>
        properties[name]!.type === 'string' && !properties[name]!.enum && !HOST_ARGS.includes(name),
    );
    for (const [name, odd] of texts.flatMap((each) => ODD_TEXTS.map((text) => [each, text]))) {
      server.simulator.requests.length = 0;
      await server.run(tool, { ...args, [name!]: odd }).catch(() => undefined);
      for (const { path, query } of server.simulator.requests) {
        if (path.includes('/strayed') || new URLSearchParams(query).has('strayed'))
          faults.push(`${tool}.${name}: ${path}`);
      }
    }
  }
  expect(faults).toEqual([]);
});
