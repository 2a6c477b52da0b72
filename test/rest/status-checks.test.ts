import { describe, expect, it } from 'vitest';
import { matches, rowsOf } from '../../web/src/overview/controller-state.js';
import { useServer } from '../support/server.js';

describe('the state of cloud controllers', () => {
  const server = useServer({
    cloud: { consoles: 4, offline: 1 },
    tokens: { one: 'network.read@customer-2' },
  });

  it.each(['/status/checks', '/status/controllers'])('%s calls no console', async (path) => {
    const rows = rowsOf((await server.request(path)).body);
    expect(rows).toHaveLength(4);
    expect(rows[0]).toMatchObject({
      name: 'customer-4/default',
      console_name: 'Customer 4',
      label: 'Offline',
      checked_at: expect.any(String),
    });
    expect(rows.filter((row) => matches(row, 'CLOUD customer-2'))).toMatchObject([
      { reachable: true },
    ]);
    expect(server.cloud.consoles.flatMap(({ simulator }) => simulator.requests)).toEqual([]);
  });

  it('counts the controllers of a tool in a brief explanation', async () => {
    const explain = async (path: string) =>
      (await server.request(path, { body: { scope: 'network/list_clients' } })).body.tools[0];
    const { controllers } = await explain('/tokens/explain');
    expect(controllers).toHaveLength(4);
    expect(await explain('/tokens/explain?brief=true')).toMatchObject({
      controllers: controllers.slice(0, 3),
      controller_count: 4,
    });
  });

  it('names no controller outside the scope', async () => {
    const { body } = await server.request('/status/checks', { as: 'one' });
    expect(body).toMatchObject([{ name: 'customer-2/default' }]);
  });
});

describe('a cloud that refuses the key', () => {
  const server = useServer({
    cloud: {},
    env: { UNIFI_CLOUD_API_KEY: 'wrong' },
    tokens: { auditor: 'admin' },
  });

  it('is reported to those who would reach its consoles', async () => {
    expect((await server.request('/status')).body.incomplete).toEqual([
      expect.stringContaining('has not listed its consoles'),
    ]);
    expect((await server.request('/status', { as: 'auditor' })).body.incomplete).toBeUndefined();
  });
});
