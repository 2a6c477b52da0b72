import { execFile } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { built } from '../support/cli.js';
import { runHere } from '../support/run-here.js';
import { connect, type Env, NETWORKS, simulate, tempFolder } from './harness.js';

function run(script: string, args: string[], env: Env = {}, cwd = tempFolder()) {
  const options = { cwd, env: { MCP_UNIFI_DATA_DIR: cwd, ...env } };
  return new Promise<{ code: unknown; stdout: string }>((done) => {
    execFile(process.execPath, [...built(script), ...args], options, (error, stdout) =>
      done({ code: error?.code ?? 0, stdout }),
    );
  });
}

const DOCTOR = ['doctor', '--json'];
const doctor = (env: Env, folder?: string) => run('main.js', DOCTOR, env, folder).then(findingsOf);

function findingsOf({ code, stdout }: { code: unknown; stdout: string }) {
  const findings: { check: string; status: string; detail: string }[] = JSON.parse(stdout);
  return {
    code,
    ...Object.fromEntries(
      findings.map(({ check, status, detail }) => [check, `${status}: ${detail}`]),
    ),
  };
}

const pinCert = (args: string[], folder?: string) => run('cli/bins/pin-cert.js', args, {}, folder);

describe('doctor', () => {
  it('passes a sound set-up', async () => {
    const { env } = await simulate();
    const all = {
      MCP_UNIFI_MODULES_ENABLED: 'network,protect,access',
      MCP_UNIFI_AUTH_TOKENS: 'me:0123456789abcdef0123456789abcdef',
    };
    const checks = [
      'settings',
      'tokens',
      'connection',
      'API key',
      'login',
      'site',
      'protect',
      'access',
    ];
    const passed = Object.fromEntries(checks.map((check) => [check, expect.stringMatching(/^ok/)]));
    expect(await doctor({ ...env, ...all })).toEqual({ code: 0, ...passed });
  });

  it.each([
    [{ UNIFI_STIE: 'x' }, 'settings', 'UNIFI_SITE'],
    [{ MCP_UNIFI_AUTH_TOKENS: 'me:0123456789abcdef:netwrok' }, 'tokens', 'MCP_UNIFI_AUTH_TOKENS'],
    [{ UNIFI_API_KEY: 'wrong' }, 'API key', 'UNIFI_API_KEY'],
    [{ UNIFI_SITE: 'office' }, 'site', 'one of: default'],
    [
      { MCP_UNIFI_MODULES_ENABLED: 'access', UNIFI_ACCESS_API_KEY: '' },
      'access',
      'UNIFI_ACCESS_API_KEY',
    ],
  ])('says what to change for %j', async (wrong, check, advice) => {
    const { env } = await simulate();
    const folder = tempFolder();
    const ended = await runHere(DOCTOR, folder, { MCP_UNIFI_DATA_DIR: folder, ...env, ...wrong });
    expect(findingsOf(ended)).toMatchObject({
      code: 1,
      [check]: expect.stringMatching(`^failed: .*${advice}`),
    });
  });

  it('shows that a console once trusted through a CA does not fall back to first use', async () => {
    const { env, certificate } = await simulate();
    const folder = tempFolder();
    const ca = join(folder, 'ca.pem');
    writeFileSync(ca, certificate);
    expect(await doctor({ ...env, NODE_EXTRA_CA_CERTS: ca }, folder)).toMatchObject({
      code: 0,
      connection: expect.stringContaining('Signed by a trusted CA'),
    });
    expect(await doctor(env, folder)).toMatchObject({
      code: 1,
      connection: expect.stringContaining('as it was before'),
    });
  });
});

describe('pin-cert', () => {
  it('lets a running server accept a new certificate', async () => {
    const simulator = await simulate();
    const folder = tempFolder();
    const unifi = (await connect({ ...simulator.env, MCP_UNIFI_CACHE_TTL_MS: '0' }, folder)).reader(
      'default',
    );
    await unifi.get('network', NETWORKS);
    await simulator.replaceCertificate();
    const refusal = String(await unifi.get('network', NETWORKS).catch((error: unknown) => error));
    const args = refusal.split('run: mcp-unifi pin-cert ')[1]!.split(' ');
    expect(await pinCert(args, folder)).toMatchObject({ code: 0 });
    expect(await unifi.get('network', NETWORKS)).toHaveProperty('data');
  });

  it('writes a file, with the exit codes that scripts expect', async () => {
    const simulator = await simulate();
    const out = join(tempFolder(), 'pins', 'console.pem');
    const { fingerprint256 } = new X509Certificate(simulator.certificate);
    const codeOf = async (...flags: string[]) =>
      (await pinCert([`127.0.0.1:${simulator.port}`, '--out', out, ...flags])).code;

    expect(await codeOf('--expect-fingerprint', '00'.repeat(32))).toBe(1);
    expect(existsSync(out)).toBe(false);
    expect(
      await codeOf('--expect-fingerprint', fingerprint256.replaceAll(':', '').toLowerCase()),
    ).toBe(0);
    expect(new X509Certificate(readFileSync(out)).fingerprint256).toBe(fingerprint256);
    expect(await codeOf()).toBe(1);
    expect(await codeOf('--force')).toBe(0);
    await simulator.faults.gone();
    expect(await codeOf('--force', '--timeout', '0.5')).toBe(2);
  });
});
