import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { Cli } from '../support/cli.js';

// `npm run test:package` goes on to install, build, test and load what this writes.
const cli = new Cli();
afterAll(() => cli.close());
const read = (file: string) => readFileSync(join(cli.folder, 'team/Door-Bell', file), 'utf8');

it('writes the example under the new name, linked to this server, and never overwrites', async () => {
  expect(await cli.run(['plugin', 'new', 'team/Door-Bell'])).toMatchObject({ code: 0 });
  expect(read('src/asset.tools.ts')).toMatch(
    /@ModuleTag\('door-bell'\)[^]*'door_bell_list_assets'/,
  );
  expect(read('src/settings.ts')).toContain('DOOR_BELL_ASSET_LABEL');
  expect(JSON.parse(read('package.json'))).toMatchObject({
    name: 'mcp-unifi-plugin-door-bell',
    devDependencies: { 'mcp-unifi': `file:${process.cwd()}` },
    peerDependenciesMeta: { 'mcp-unifi': { optional: true } },
  });

  expect(await cli.run(['plugin', 'new', 'team/Door-Bell'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('exists already'),
  });
});

it.each([
  ['network', 'is taken'],
  ['Admin', 'is taken'],
  ['my plugin', 'Start with a letter'],
  ['3d', 'Start with a letter'],
])('refuses the name %s', async (name, message) => {
  const stderr = expect.stringContaining(message);
  expect(await cli.runHere(['plugin', 'new', name])).toMatchObject({ code: 1, stderr });
});
