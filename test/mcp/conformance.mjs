// Runs the scenarios of the official conformance suite that apply to this server. Its
// elicitation scenarios do not: they ask for free forms over an HTTP session. Needs Node 22 or later.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { startTestServer } from '../../dist/testing/index.js';

const SUITE = '@modelcontextprotocol/conformance@0.1.16';
const SCENARIOS = [
  'server-initialize',
  'ping',
  'tools-list',
  'tools-call-simple-text',
  'tools-call-error',
  'tools-call-with-progress',
  'prompts-list',
  'prompts-get-simple',
  'prompts-get-with-args',
  'dns-rebinding-protection',
];

// The suite sends no token.
const server = await startTestServer({
  plugins: [`${import.meta.dirname}/conformance-plugin`],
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
