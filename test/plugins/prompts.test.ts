import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { CLIENTS } from '../mcp/clients.js';
import { built, Cli } from '../support/cli.js';
import { root, tools, writePlugin } from './plugin-folder.js';

it('lets a plugin add a prompt, a step to another prompt and an everyday tool', async () => {
  const cli = new Cli({ MCP_UNIFI_MODULES_ENABLED: 'access', MCP_UNIFI_TOOL_LISTING: 'core' });
  onTestFinished(() => cli.close());
  const folder = join(cli.folder, 'ups');
  const source = `
    import { provideEverydayTools, providePrompts } from 'mcp-unifi';
    const steps = [{ tools: ['ups_status'], text: 'Call ups_status.' }];
    const prompts = providePrompts(
      { name: 'check_power', title: 'Check power', description: 'Check the power.', steps },
      { name: 'monthly_report', title: 'Report', description: 'Report.', steps },
    );`;
  const providers = `providers: [Tools, prompts, provideEverydayTools('ups_status')]`;
  writePlugin(folder, tools() + source + root(providers));

  const official = CLIENTS[0]!;
  const client = official.create();
  const env = { ...cli.environment(), MCP_TRANSPORT: 'stdio', MCP_UNIFI_PLUGINS: folder };
  const options = { command: process.execPath, args: built(), cwd: cli.folder };
  await client.connect(new official.Stdio({ ...options, env, stderr: 'ignore' }));
  onTestFinished(() => client.close());

  const textOf = async (name) => (await client.getPrompt({ name })).messages[0].content.text;
  expect(await textOf('check_power')).toContain('1. Call ups_status.');
  expect(await textOf('monthly_report')).toMatch(
    /1\. Report refused entries.*\n2\. Call ups_status/,
  );
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain('ups_status');
});
