import { expect, it } from 'vitest';
import { startTestServer } from '../../src/testing/index.js';
import { useServer } from '../support/server.js';

const plugins = ['examples/plugin'];
const as = 'clerk';
const server = useServer({
  plugins,
  tokens: { clerk: 'example', other: 'network' },
  env: { EXAMPLE_ASSET_LABEL: 'Inv.' },
});

it('is a module in scopes, listings, status and OpenAPI', async () => {
  const { body: status } = await server.request('/status', { as });
  expect(status.modules).toEqual([{ name: 'example', tools: 2, source: 'plugin' }]);
  const { body: openapi } = await server.request('/openapi.json', { as });
  expect(Object.keys(openapi.paths)).toContain('/tools/example_tag_asset');
  expect(JSON.stringify((await server.request('/tools', { as })).body)).not.toContain(
    'list_clients',
  );
  expect((await server.call('list_clients', {}, { as })).ok).toBe(false);
  expect((await server.call('example_list_assets', {}, { as: 'other' })).ok).toBe(false);
});

it('previews, applies, audits and undoes a write, keeping the rest of the note', async () => {
  const [{ mac }] = await server.run('example_list_assets', {}, { as });
  const client = () => server.simulator.state.network.site.find('user', mac, 'mac')!;
  client().note = 'Desk 4\nInv. OLD';

  const preview = await server.run('example_tag_asset', { mac, tag: 'A1', dry_run: true }, { as });
  expect(preview.steps[0].diff.note).toEqual({
    before: 'Desk 4\nInv. OLD',
    after: 'Desk 4\nInv. A1',
  });
  expect(client().note).toBe('Desk 4\nInv. OLD');

  const { change_id } = await server.run('example_tag_asset', { mac, tag: 'A1' }, { as });
  expect(await server.run('example_list_assets', { search: mac })).toMatchObject([{ tag: 'A1' }]);
  expect(await server.auditEntries()).toContainEqual(
    expect.objectContaining({ change_id, client_id: 'clerk', tool: 'example_tag_asset' }),
  );

  await server.run('undo_change', { change_id }, { as });
  expect(client().note).toBe('Desk 4\nInv. OLD');
});

it('stops start-up at a bad value of its setting', async () => {
  await expect(startTestServer({ plugins, env: { EXAMPLE_ASSET_LABEL: 'x' } })).rejects.toThrow(
    'EXAMPLE_ASSET_LABEL is not valid',
  );
});
