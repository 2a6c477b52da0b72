import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import type { Simulator } from '../../src/simulator/index.js';
import { connect, GROUPS, NEW_GROUP, simulate, tempFolder } from './harness.js';

function controllersFile(...entries: [string, Simulator, string][]) {
  const path = join(tempFolder(), 'controllers.yaml');
  const list = entries.map(([name, { host, port, username, password }, site]) => ({
    name,
    host,
    port,
    site,
    os_username: username,
    os_password: password,
  }));
  writeFileSync(path, JSON.stringify(list));
  return { MCP_UNIFI_CONTROLLERS_FILE: path };
}

const logins = ({ requests }: Simulator) => requests.filter(({ path }) => path.endsWith('/login'));

it('makes each site a controller, on one login', async () => {
  const simulator = await simulate({ sites: ['branch'] });
  const registry = await connect(controllersFile(['hq', simulator, '*']));
  expect(registry.names()).toEqual(['hq/default', 'hq/branch']);
  expect(registry.defaultName()).toBe('hq/default');
  expect(registry.reader('hq/branch').controller.site).toBe('branch');
  expect(await registry.describe('hq/branch')).toMatchObject({ reachable: true });
  expect(logins(simulator)).toHaveLength(1);
});

it('shares the login between entries for one console', async () => {
  const simulator = await simulate({ sites: ['branch'] });
  const registry = await connect(
    controllersFile(['a', simulator, 'default'], ['b', simulator, 'branch']),
  );
  await Promise.all([registry.describe('a'), registry.describe('b')]);
  expect(logins(simulator)).toHaveLength(1);
});

it('starts while a console is down, and finds its sites when it is back', async () => {
  const [up, down] = await Promise.all([simulate(), simulate({ sites: ['branch'] })]);
  await down.faults.gone();
  const registry = await connect(controllersFile(['up', up, '*'], ['down', down, '*']));
  expect(registry.names()).toEqual(['up/default', 'down/default']);
  expect(registry.undiscovered()).toEqual(['down/*']);
  expect(await registry.describe('down/default')).toMatchObject({ reachable: false });
  expect(await registry.describe('up/default')).toMatchObject({ reachable: true });

  await down.faults.back();
  await vi.waitFor(() => expect(registry.names()).toContain('down/branch'), 20_000);
  expect(registry.undiscovered()).toEqual([]);
});

it('gives each simulated controller a state of its own', async () => {
  const path = join(tempFolder(), 'controllers.yaml');
  writeFileSync(path, '- name: a\n- name: b\n');
  const registry = await connect({ MCP_UNIFI_CONTROLLERS_FILE: path, STUB_MODE: 'true' });
  await registry.writer('a').send('network', GROUPS, NEW_GROUP);
  expect(JSON.stringify(await registry.reader('a').get('network', GROUPS))).toContain('Printers');
  expect(JSON.stringify(await registry.reader('b').get('network', GROUPS))).not.toContain(
    'Printers',
  );
});
