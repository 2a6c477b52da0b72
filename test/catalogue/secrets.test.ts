import { expect, it } from 'vitest';
import { useResetServer } from '../support/reset-server.js';
import { sampleReads } from '../support/sample-reads.js';
import { credentialsOf, leaksIn, plantSecrets, secretsOf } from '../support/secrets.js';
import { toolsOf } from '../support/whole-catalogue.js';

const resetServer = useResetServer();

// writes.test.ts looks for secrets in all that a change leaves behind.
it.each([
  [9, 'summary'],
  [10, 'summary'],
  [11, 'full'],
] as const)('no read shows a secret on Network %i, in %s detail', async (profile, detail) => {
  const server = await resetServer({
    simulator: { profile },
    env: { MCP_UNIFI_RESPONSE_DETAIL: detail },
  });
  plantSecrets(server.simulator);
  const secrets = [...secretsOf(server.simulator.state), ...credentialsOf(server.simulator)];
  expect(secrets.length).toBeGreaterThan(25);

  const tools = await toolsOf(server);
  const samples = new Map<string, object>([
    ...['list_firewall_rules', 'list_matter_nodes'].map((name) => [name, {}] as const),
    ...(await sampleReads(tools, (tool, args) => server.run(tool, args))),
  ]);
  const faults: string[] = [];
  for (const { name, inputSchema } of tools.filter((tool) => samples.has(tool.name))) {
    const read = async (args = {}) =>
      (await server.call(name, { ...samples.get(name), ...args })).body;
    const seen = [await read()];
    if (inputSchema.properties?.fields) {
      seen.push(await read({ fields: ['*'] }), await read({ fields: ['*'], controller: '*' }));
      const [hit, miss] = [await read({ search: 'planted-' }), await read({ search: 'absent-' })];
      if (rowCount(hit) !== rowCount(miss)) faults.push(`${name}: search finds a secret`);
    }
    faults.push(...leaksIn(seen, secrets).map((secret) => `${name}: ${secret}`));
  }
  expect(faults).toEqual([]);
  expect(leaksIn(await server.auditEntries(), secrets)).toEqual([]);
});

function rowCount(reply: object): number {
  return (Array.isArray(reply) ? reply : Object.values(reply).filter(Array.isArray).flat()).length;
}
