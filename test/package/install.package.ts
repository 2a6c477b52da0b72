import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { freePort, sh, userEnv } from './shell.js';

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'mcp-unifi-package-')));
const tarball = join(scratch, `mcp-unifi-${manifest.version}.tgz`);
const repository = join(scratch, 'repository');

beforeAll(async () => {
  await sh(`npm pack --pack-destination '${scratch}'`, '.');
  // A repository of the files as they are now, so that uncommitted work is tested too.
  const files = await sh('git ls-files -z --cached --others --exclude-standard', '.');
  for (const file of files.split('\0').filter(existsSync)) cpSync(file, join(repository, file));
  const author = '-c user.name=test -c user.email=test@example.com';
  await sh(`git init -q && git add . && git ${author} commit -qm test`, repository);
});
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

it('packs the commands, the types and the page, and no sources or tests', async () => {
  const files = (await sh(`tar -tzf '${tarball}'`, scratch))
    .replaceAll(/^package\//gm, '')
    .split('\n');
  expect(files).toEqual(
    expect.arrayContaining([
      ...Object.values(manifest.bin),
      'dist/index.d.ts',
      'dist/testing/index.d.ts',
      'dist/web/index.html',
      'dist/THIRD-PARTY-NOTICES.txt',
      'LICENSE',
    ]),
  );
  expect(files.filter((file) => /^(src|test|web|bench)\/|node_modules|\.map$/.test(file))).toEqual(
    [],
  );
  expect(readFileSync(tarball).length).toBeLessThan(2_500_000);
});

describe.each([
  ['file', `npm install '${tarball}'`, 'node_modules/.bin'],
  ['git', `npm install 'git+file://${repository}'`, 'node_modules/.bin'],
  ['global', `npm install --global --prefix . '${tarball}'`, 'bin'],
])('installed: %s', (way, install, bin) => {
  const folder = join(scratch, way);
  const command = join(folder, bin, 'mcp-unifi');
  const env = { ...userEnv, TMPDIR: folder, PATH: `${join(folder, bin)}:${userEnv.PATH}` };
  beforeAll(async () => {
    mkdirSync(folder);
    await sh(`echo {} > package.json && ${install}`, folder);
  });

  async function connect(transport: Parameters<Client['connect']>[0]) {
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(transport);
    onTestFinished(() => client.close());
    return client;
  }
  const overStdio = (settings = {}) =>
    connect(
      new StdioClientTransport({
        command,
        cwd: scratch,
        env: {
          ...env,
          MCP_TRANSPORT: 'stdio',
          MCP_UNIFI_DATA_DIR: join(folder, 'data'),
          ...settings,
        },
        stderr: 'ignore',
      }),
    );

  it('runs the demo, where a token reaches its scope alone', async () => {
    const demo = spawn(command, ['demo', '--port', await freePort()], { cwd: folder, env });
    const ended = once(demo, 'close');
    onTestFinished(async () => {
      demo.kill();
      await ended;
    });
    let output = '';
    for (const stream of [demo.stdout, demo.stderr]) stream.on('data', (text) => (output += text));
    await vi.waitFor(() => expect(output).toContain('Ctrl-C'), { timeout: 60_000 });

    const url = new URL(/http:\S+\/mcp/.exec(output)![0]);
    expect((await fetch(new URL('/ui/', url))).status).toBe(200);
    const headers = { authorization: `Bearer ${/camera-viewer.* (\w{48})/.exec(output)![1]}` };
    const client = await connect(
      new StreamableHTTPClientTransport(url, { requestInit: { headers } }),
    );
    expect(await client.callTool({ name: 'list_cameras' })).toMatchObject({ isError: false });
    expect(await client.callTool({ name: 'list_clients' })).toMatchObject({ isError: true });
  });

  it('answers over stdio', async () => {
    const result = await (await overStdio()).callTool({ name: 'list_clients' });
    expect(JSON.stringify(result)).toContain('Printer');
  });

  it('makes, tests and loads a plugin as docs/plugins.md says', async () => {
    const page = readFileSync('docs/plugins.md', 'utf8');
    const blocks = [...page.matchAll(/```sh\n([^`]+)```/g)].map(([, block]) => block);
    const script = `trap 'mcp-unifi stop || true' EXIT\n${blocks.join('echo "<end>"\n')}`;
    const output = await sh(script, folder, { ...env, MCP_PORT: await freePort() });
    const [made, status, written, undone] = output.split('<end>');

    expect(made).toMatch(/pass 1\n/);
    expect(status).toMatch(/assets +2 +plugin/);
    expect(status).not.toContain('network');
    expect(written).toMatch(/"dry_run": true[^]*"tag": "IT-0042"[^]*clerk .*assets_tag_asset/);
    expect(undone).toContain('"tag": null');
    expect(realpathSync(join(folder, 'assets/node_modules/mcp-unifi'))).toBe(
      realpathSync(join(realpathSync(command), '../..')),
    );
  });

  it('loads that plugin as a package, for which npm fetches no other mcp-unifi', async () => {
    const plugin = 'mcp-unifi-plugin-assets';
    await sh('npm pack ./assets', folder);
    await sh(install.replace(/'.*'/, `./${plugin}-0.1.0.tgz`), folder);
    expect(await sh(`find . -path '*/${plugin}/node_modules'`, folder)).toBe('');

    const client = await overStdio({ MCP_UNIFI_PLUGINS: plugin });
    expect(await client.callTool({ name: 'assets_list_assets' })).toMatchObject({ isError: false });
  });
});
