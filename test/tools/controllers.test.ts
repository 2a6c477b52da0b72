import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { startSimulator } from '../../src/simulator/index.js';
import { startTestServer, type TestServer } from '../../src/testing/index.js';

describe('several controllers', () => {
  let server: TestServer;
  let folder;
  let office;
  let branch;

  beforeAll(async () => {
    [office, branch] = await Promise.all([
      startSimulator({ clients: 30 }),
      startSimulator({ clients: 20 }),
    ]);
    folder = await mkdtemp(join(tmpdir(), 'controllers-'));
    const entry = (name, { host, port, apiKey }) => ({ name, host, port, api_key: apiKey });
    await writeFile(
      join(folder, 'list.yaml'),
      stringify([entry('office', office), entry('branch', branch)]),
    );
    server = await startTestServer({
      tokens: { local: 'network@branch', wary: 'network|!network@office' },
      env: {
        MCP_UNIFI_CONTROLLERS_FILE: join(folder, 'list.yaml'),
        MCP_UNIFI_DEFAULT_CONTROLLER: 'office',
        MCP_UNIFI_CACHE_TTL_MS: '0',
      },
    });
  });
  afterAll(() =>
    Promise.all([server.close(), office.close(), branch.close(), rm(folder, { recursive: true })]),
  );

  it.each(['local', 'wary'])('tells %s nothing of the controller outside its scope', async (as) => {
    expect(await server.run('list_controllers', {}, { as })).toMatchObject([{ name: 'branch' }]);
    for (const controller of [undefined, 'default', 'DEFAULT']) {
      const { error } = (await server.call('list_clients', { controller }, { as })).body;
      expect(error).toMatch(/Available: branch\.$/);
      expect(error).not.toContain('office');
    }
    const named = (await server.call('list_clients', { controller: 'office' }, { as })).body.error;
    expect(named).toBe("Unknown controller 'office'. Available: branch.");
    expect((await server.auditEntries()).at(-1)).toMatchObject({
      controller: 'office',
      denied_by: 'scope',
    });
  });

  it('asks every controller in scope for *, and labels the rows', async () => {
    const from = async (as) =>
      (await server.run('list_clients', { controller: '*', fields: ['mac'] }, { as })).map(
        (row) => row.controller,
      );
    expect(await from('admin')).toEqual([...Array(30).fill('office'), ...Array(20).fill('branch')]);
    expect(await from('local')).toEqual(Array(20).fill('branch'));
  });

  it('names a controller that fails, and marks the list incomplete', async () => {
    await office.faults.gone();
    const answer = await server.run('list_clients', { controller: '*' });
    expect(answer).toMatchObject({ complete: false, failed: [{ controller: 'office' }] });
    expect(answer.result).toHaveLength(20);
    await office.faults.back();
  });
});
