// Runs the scenarios of the official conformance suite that apply to any server. The others need
// the suite's own test tools, prompts and resources. Needs Node 22 or later.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { startTestServer } from '../../dist/testing/index.js';

const SUITE = '@modelcontextprotocol/conformance@0.1.16';
const SCENARIOS = [
  'server-initialize',
  'ping',
  'tools-list',
  'tools-call-error',
  'dns-rebinding-protection',
];

// The suite sends no token.
const server = await startTestServer({
  env: { MCP_UNIFI_AUTH_REQUIRED: 'false', MCP_UNIFI_AUTH_TOKENS: undefined },
});
for (const scenario of SCENARIOS) {
  const args = [
    '--yes',
    '--ignore-scripts',
    SUITE,
    'server',
    '--url',
    `${server.url}/mcp`,
    '--scenario',
    scenario,
  ];
  const [code] = await once(spawn('npx', args, { cwd: server.dataDir, stdio: 'inherit' }), 'exit');
  if (code !== 0) process.exitCode = 1;
}
await server.close();
