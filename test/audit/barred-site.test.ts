import { expect, it } from 'vitest';
import { useServer } from '../support/server.js';

const server = useServer({
  simulator: { sites: ['north'] },
  tokens: { north: 'network@default/north' },
  env: { UNIFI_SITE: '*' },
});

it('tells the operator the grant that a rollout lacked for one of its sites', async () => {
  const changes = [{ tool: 'block_client', arguments: { mac: 'NAS' } }];
  const controllers = ['default/north', 'default/default'];
  const { body } = await server.call('apply_changes', { changes, controllers }, { as: 'north' });
  expect(JSON.stringify(body)).not.toContain('network/');
  expect((await server.auditEntries()).at(-1)!.refusal).toEqual({
    cause: 'no_grant',
    tool: 'block_client',
    grant: 'network/block_client@default/default',
  });
});
