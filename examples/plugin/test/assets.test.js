import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startTestServer } from 'mcp-unifi/testing';

await test('a tag is previewed, applied, audited and undone', async (t) => {
  const server = await startTestServer({ plugins: ['.'], tokens: { clerk: 'example' } });
  t.after(() => server.close());
  const run = (tool, args) => server.run(tool, args, { as: 'clerk' });
  const [{ mac }] = await run('example_list_assets');
  const tagNow = async () => (await run('example_list_assets', { search: mac }))[0].tag;

  await run('example_tag_asset', { mac, tag: 'IT-0042', dry_run: true });
  assert.equal(await tagNow(), null);

  const { change_id } = await run('example_tag_asset', { mac, tag: 'IT-0042' });
  assert.equal(await tagNow(), 'IT-0042');
  const entry = (await server.auditEntries()).find((each) => each.change_id === change_id);
  assert.equal(entry.client_id, 'clerk');

  await run('undo_change', { change_id });
  assert.equal(await tagNow(), null);
});
