import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { callOverStdio, root, tools, writePlugin } from '../plugins/plugin-folder.js';
import { Cli } from '../support/cli.js';

async function timelineWith(sources: string) {
  const cli = new Cli({ MCP_UNIFI_MODULES_ENABLED: 'access' });
  onTestFinished(() => cli.close());
  const folder = join(cli.folder, 'ups');
  const source = `
    import { TimelineSource } from 'mcp-unifi';
    @Injectable() class Outages { ${sources} }`;
  writePlugin(folder, source + tools() + root('providers: [Tools, Outages]'));
  return callOverStdio(cli, folder, [['get_timeline', { limit: 2 }]]);
}

it("shows a plugin's events among the others, and names its source that crashes", async () => {
  const { results } = await timelineWith(`
    @TimelineSource('ups_status')
    async outages({ to }) { return { events: [{ at: to - 1000, kind: 'power', text: 'Mains failed.' }] }; }
    @TimelineSource('ups_status')
    async broken() { throw new Error('at /private/path'); }`);
  expect(results[0]).toMatchObject({
    result: [{ module: 'ups', kind: 'power', text: 'Mains failed.' }, { module: 'access' }],
    gaps: [{ source: 'ups_status', problem: expect.stringContaining('inside the server') }],
  });
});

it('stops start-up for a source that names no tool', async () => {
  const { code, stderr } = await timelineWith(`@TimelineSource('ups_stats') async outages() {}`);
  expect(code).not.toBe(0);
  expect(stderr).toContain("timeline source for 'ups_stats'");
});
