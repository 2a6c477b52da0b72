import { mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startTestServer, type TestServer } from '../../src/testing/index.js';
import { send, statusWith } from './requests.js';

const folder = mkdtempSync(join(tmpdir(), 'token-file-'));
const file = join(folder, 'tokens');
let server: TestServer;
let versions = 0;

/** As Kubernetes updates a mounted secret: a new folder, then a swap of the link to it. */
function publish(text: string) {
  const version = `..version${versions++}`;
  mkdirSync(join(folder, version));
  writeFileSync(join(folder, version, 'tokens'), text);
  symlinkSync(version, join(folder, '..next'));
  renameSync(join(folder, '..next'), join(folder, '..data'));
}

/** Makes an edit and returns the audit entry of the reload that follows. */
async function reloadAfter(edit: () => void) {
  const reloads = async () =>
    (await server.auditEntries()).filter(({ tool }) => tool === 'token.reload');
  const before = (await reloads()).length;
  edit();
  await expect.poll(reloads, { timeout: 5000 }).toHaveLength(before + 1);
  return (await reloads()).at(-1);
}

beforeAll(async () => {
  publish('ann:first\n');
  symlinkSync(join('..data', 'tokens'), file);
  server = await startTestServer({
    env: {
      MCP_UNIFI_AUTH_TOKENS: undefined,
      MCP_UNIFI_AUTH_TOKEN_FILE: file,
      MCP_UNIFI_AUTH_REQUIRED: 'false',
      LOG_LEVEL: 'CRITICAL',
    },
  });
});

afterAll(async () => {
  await server.close();
  rmSync(folder, { recursive: true });
});

describe('the token file', () => {
  it('follows a swapped link', async () => {
    await reloadAfter(() => publish('ann:first\nbob:stays\n'));
    const entry = await reloadAfter(() => publish('ann:second\nbob:stays\n'));
    expect(entry).toMatchObject({ success: true, args: { changed: ['ann'] } });
    expect([await statusWith(server, 'first'), await statusWith(server, 'second')]).toEqual([
      403, 200,
    ]);
  });

  it('follows an edit in place, as Windows saves it', async () => {
    await reloadAfter(() => writeFileSync(file, '\uFEFFann:third:Protect\r\n', 'utf16le'));
    expect((await send(server, 'third', 'POST /tools/list_cameras', {})).status).toBe(200);
    expect((await send(server, 'third', 'POST /tools/list_clients', {})).status).toBe(404);
  });

  it('keeps the last good set when it is broken or gone', async () => {
    await reloadAfter(() => publish('ann:good'));
    const broken = await reloadAfter(() => publish('ann:new,bob:hunter:two'));
    expect(broken).toMatchObject({
      success: false,
      error: expect.stringContaining('TOKEN_FILE, entry 2'),
    });
    expect(JSON.stringify(broken)).not.toContain('hunter');
    expect(await reloadAfter(() => rmSync(join(folder, '..data')))).toMatchObject({
      success: false,
    });
    expect([await statusWith(server, 'good'), await statusWith(server, 'new')]).toEqual([200, 403]);
  });

  it('closes the server, and does not open it, when it is emptied', async () => {
    await reloadAfter(() => publish('ann:last'));
    await reloadAfter(() => publish(''));
    expect([await statusWith(server, 'last'), await statusWith(server, undefined)]).toEqual([
      403, 401,
    ]);
  });
});
