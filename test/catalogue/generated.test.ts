import { afterAll, beforeAll, expect, it } from 'vitest';
import { startCloudServer } from '../support/cloud.js';
import { referencePages } from '../support/reference-pages.js';
import { toolsOf } from '../support/whole-catalogue.js';

// `npm run docs` writes these files anew.

let server;
beforeAll(async () => {
  server = await startCloudServer();
});
afterAll(() => server.close());

it('has current pages under docs/tools', async () => {
  for (const [file, page] of Object.entries(referencePages(await toolsOf(server)))) {
    await expect(page).toMatchFileSnapshot(`../../docs/tools/${file}`);
  }
});

it('has a current snapshot of the schemas', async () => {
  const lines = (await toolsOf(server))
    .map(({ name, effect, confirm, inputSchema }) =>
      JSON.stringify({ name, effect, confirm, inputSchema }),
    )
    .sort();
  await expect(`${lines.join('\n')}\n`).toMatchFileSnapshot('./schemas.snapshot.jsonl');
});
