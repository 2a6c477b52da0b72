import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { Logger } from '@nestjs/common';
import { beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { openWarnings } from '../../src/auth/open-warnings.js';
import { startTestServer } from '../../src/testing/index.js';
import { built } from '../support/cli.js';
import { runHere } from '../support/run-here.js';
import { send, statusWith } from './requests.js';

let folder: string;

async function withServer(
  env: Record<string, string>,
  use: (server: { url: string }) => Promise<void>,
) {
  const server = await startTestServer({
    env: { MCP_UNIFI_AUTH_TOKENS: undefined, MCP_UNIFI_DATA_DIR: folder, ...env },
  });
  await use(server).finally(() => server.close());
}

/** Runs `mcp-unifi token …` on the test's data folder, while no server does. */
async function token(args: string, env: Record<string, string> = {}) {
  const command = ['token', ...args.split(' '), '--json'];
  const { code, stdout, stderr } = await runHere(command, folder, {
    MCP_UNIFI_DATA_DIR: folder,
    ...env,
  });
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

/** As `token`, in a process of its own. */
async function spawnToken(args: string, env: Record<string, string> = {}) {
  const { stdout } = await promisify(execFile)(
    process.execPath,
    [...built(), 'token', ...args.split(' '), '--json'],
    {
      cwd: folder,
      env: { MCP_UNIFI_DATA_DIR: folder, ...env },
    },
  );
  return JSON.parse(stdout);
}

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'auth-start-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
});

describe('start-up', { timeout: 120_000 }, () => {
  it.each([
    [{}, 'without tokens'],
    [{ MCP_UNIFI_AUTH_TOKENS: ' , ' }, 'without tokens'],
    [{ MCP_UNIFI_AUTH_TOKENS: 'a:b:c', MCP_UNIFI_AUTH_REQUIRED: 'false' }, 'entry 1'],
    [{ MCP_UNIFI_AUTH_TOKEN_FILE: '/no/such/file' }, 'MCP_UNIFI_AUTH_TOKEN_FILE'],
  ])('is refused with %j', async (env, message) => {
    await expect(withServer(env, async () => {})).rejects.toThrow(message);
  });

  it('ignores token settings on stdio', async () => {
    const client = new Client({ name: 'auth-test', version: '1' });
    const env = {
      MCP_TRANSPORT: 'stdio',
      MCP_UNIFI_DATA_DIR: folder,
      MCP_UNIFI_AUTH_TOKENS: 'a:b:c',
      MCP_UNIFI_AUTH_TOKEN_FILE: '/no/such/file',
    };
    await client.connect(
      new StdioClientTransport({
        command: process.execPath,
        args: built(),
        cwd: folder,
        env,
        stderr: 'ignore',
      }),
    );
    const result = await client.callTool({ name: 'list_clients' });
    await client.close();
    expect(result.isError).toBeFalsy();
  });

  it('enforces configured tokens even when none is required', async () => {
    await withServer(
      { MCP_UNIFI_AUTH_REQUIRED: 'false', MCP_UNIFI_AUTH_TOKENS: 'secret' },
      async (server) => {
        expect([await statusWith(server, undefined), await statusWith(server, 'secret')]).toEqual([
          401, 200,
        ]);
      },
    );
  });

  it('counts a token from the command line, which can revoke it under the running server', async () => {
    const created = await token('create n8n --scope network/list_clients --expires 30d');
    expect(await token('explain n8n')).toMatchObject({
      client_id: 'n8n',
      tools: [{ name: 'list_clients' }],
    });
    await withServer({}, async (server) => {
      expect(await statusWith(server, created.token)).toBe(200);
      await spawnToken('revoke n8n');
      await sleep(1000);
      expect([
        await statusWith(server, created.token),
        await statusWith(server, undefined),
      ]).toEqual([403, 401]);
    });
  });

  it('with auth off gives tools and no roles, and stays closed once a token was issued', async () => {
    const off = { MCP_UNIFI_AUTH_REQUIRED: 'false' };
    await withServer(off, async (server) => {
      expect((await send(server, undefined, 'POST /tools/list_clients', {})).status).toBe(200);
      expect(
        (await send(server, undefined, 'POST /tokens', { name: 'a', scope: '*' })).status,
      ).toBe(403);
      await spawnToken('create only --scope *');
      await spawnToken('revoke only');
      await sleep(1000);
      expect(await statusWith(server, undefined)).toBe(401);
    });
    await withServer(off, async (server) => expect(await statusWith(server, undefined)).toBe(401));
    expect(await token('prune')).toMatchObject([{ client_id: 'only' }]);
    await withServer(off, async (server) => expect(await statusWith(server, undefined)).toBe(200));
  });

  it('suspends an issued token whose name is taken or whose denial has lost its target', async () => {
    const shadowed = await spawnToken('create ann --scope *', { MCP_UNIFI_AUDIT_SINK: 'stdout' });
    const stale = await token('create bob --scope *|!access/gone', {
      MCP_UNIFI_MODULES_ENABLED: 'network',
    });
    await withServer({ MCP_UNIFI_AUTH_TOKENS: 'Ann:secret:admin' }, async (server) => {
      expect([
        await statusWith(server, shadowed.token),
        await statusWith(server, stale.token),
      ]).toEqual([403, 403]);
      const { body } = await send(server, 'secret', 'GET /tokens');
      expect(body).toMatchObject([
        { state: 'active' },
        { state: 'suspended' },
        { state: 'suspended' },
      ]);
    });
  });

  it('warns that auth is off only while it is', async () => {
    const warn = vi.spyOn(Logger.prototype, 'warn');
    onTestFinished(() => warn.mockRestore());
    const warningsAtStart = async () => {
      warn.mockClear();
      await withServer({ MCP_UNIFI_AUTH_REQUIRED: 'false' }, async () => {});
      return warn.mock.calls.join();
    };
    expect(await warningsAtStart()).toContain('AUTHENTICATION IS OFF');
    await token('create only --scope *');
    expect(await warningsAtStart()).not.toContain('AUTHENTICATION IS OFF');
  });

  it.each([
    ['127.0.0.1', 1],
    ['0.0.0.0', 2],
    ['::', 2],
  ])('with auth off on %s has %i warnings', (host, count) => {
    expect(openWarnings(host)).toHaveLength(count);
  });

  it('logs client ids and a summary of failed logins, and no token', async () => {
    const env = {
      MCP_UNIFI_DATA_DIR: folder,
      MCP_HOST: '127.0.0.1',
      MCP_PORT: '0',
      MCP_UNIFI_AUTH_TOKENS: 'ann:hunter2,hunter3',
      LOG_LEVEL: 'DEBUG',
    };
    const running = promisify(execFile)(process.execPath, built(), { cwd: folder, env });
    onTestFinished(() => void running.child.kill());
    let log = '';
    running.child.stderr!.on('data', (text) => (log += text));
    const url = await vi.waitUntil(() => /http:\/\/127\.0\.0\.1:\d+/.exec(log)?.[0], 60_000);
    for (let attempt = 0; attempt < 50; attempt++) await statusWith({ url }, 'hunter4');
    running.child.kill();
    await running;

    expect(log).toContain('Clients: ann, client-1.');
    expect(log.match(/Failed logins: \d+/g)).toEqual(['Failed logins: 1', 'Failed logins: 49']);
    expect(log).not.toContain('hunter');
  });
});
