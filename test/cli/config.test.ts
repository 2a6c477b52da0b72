import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { ServerClient } from '../../src/cli/client/server-client.js';
import { applyConfig, exportConfig, planConfig } from '../../src/cli/config/config.js';
import { fillFile } from '../../src/cli/config/fill-file.js';
import { fillVariables } from '../../src/common/variables.js';
import { parseYaml } from '../../src/common/yaml.js';
import { useServer } from '../support/server.js';

const STANDARD = `
wlans:
  - {name: Standard, network: Default, passphrase: \${WIFI_PASSPHRASE}}
port_forwards:
  - {name: Door, proto: tcp, dst_port: 4443, fwd: 192.168.1.20, fwd_port: 443}
`;
const SECRET = 'a "b": ${c} #d';

describe('mcp-unifi config', () => {
  const server = useServer({
    simulator: { sites: ['branch'] },
    tokens: { asker: 'network', approver: 'network|approve' },
    env: { UNIFI_SITE: '*', MCP_UNIFI_APPROVAL_REQUIRED: 'network/set_site_leds' },
  });
  const site = () => server.simulator.state.network.site;
  const file = (text: string) => {
    const path = join(server.dataDir, 'site.yaml');
    writeFileSync(path, text);
    return path;
  };
  /** Runs a command in this process, against the server. */
  async function run(command, path: string, flags = {}) {
    let output = '';
    const print = (text) => ((output += text), true);
    vi.stubEnv('WIFI_PASSPHRASE', SECRET);
    vi.spyOn(process.stdout, 'write').mockImplementation(print);
    vi.spyOn(process.stderr, 'write').mockImplementation(print);
    const options = {
      url: server.url,
      authToken: server.tokens.asker,
      controller: ['default/default'],
      ...flags,
    };
    const code = await command(path, options).then(
      () => process.exitCode ?? 0,
      (error) => ((output += error.message), error.exitCode),
    );
    process.exitCode = undefined;
    vi.restoreAllMocks();
    return { code, output };
  }
  afterEach(() => void vi.unstubAllEnvs());

  it('finds no difference from an export', async () => {
    const out = file('');
    await exportConfig({ url: server.url, authToken: server.tokens.asker, out });
    expect(readFileSync(out, 'utf8')).toContain('name: Harbour');
    expect(await run(planConfig, out, { prune: true })).toMatchObject({ code: 0 });
  });

  it('checks a standard against every site, and applies it without showing its secret', async () => {
    const path = file(STANDARD);
    const plan = await run(planConfig, path, { all: true });
    expect(plan.code, plan.output).toBe(3);
    expect(plan.output).toContain("+ wlans 'Standard' (line 3)");
    expect(plan.output).toMatch(/Opens: .*443/);
    expect(plan.output).toContain('2 of 2 sites differ.');

    expect((await run(applyConfig, path)).output).toContain('add --yes');
    expect(site().find('wlanconf', 'Standard', 'name')).toBeUndefined();
    const applied = await run(applyConfig, path, { all: true, yes: true });
    expect(applied.code, applied.output).toBe(0);
    expect(site().find('wlanconf', 'Standard', 'name')!.x_passphrase).toBe(SECRET);
    expect((await run(planConfig, path, { all: true })).code).toBe(0);

    const misplaced = await run(
      planConfig,
      file('wlans:\n- name: Harbour\n  network: ${WIFI_PASSPHRASE}'),
    );
    expect(misplaced.output).toContain(`${path}, line 3:`);
    const shown = [plan, applied, misplaced].map(({ output }) => output).join();
    expect(shown + JSON.stringify(await server.auditEntries())).not.toContain('#d');
  });

  it('asks for a site with its own flags', async () => {
    const { output } = await run(planConfig, file('wlans: []'), { controller: undefined });
    expect(output).toContain('name one with --controller, or give --all');
  });

  it('has a rollout take a file to every site, with one undo', async () => {
    const before = server.simulator.snapshot();
    const config_yaml = 'firewall_groups: [{name: Mail, type: port-group, members: [25]}]';
    const { change_id, sites } = await server.run('apply_changes', {
      changes: [{ tool: 'apply_config', arguments: { config_yaml } }],
      controllers: ['*'],
      dry_run: false,
    });
    expect(sites).toMatchObject([{ state: 'applied' }, { state: 'applied' }]);
    expect((await run(planConfig, file(config_yaml), { all: true })).code).toBe(0);
    await server.run('undo_change', { change_id });
    expect(server.simulator.snapshot()).toEqual(before);
  });

  it('does not apply a plan that the site has outrun', async () => {
    // oxlint-disable-next-line typescript/unbound-method -- it is called with its `this` below
    const { post } = ServerClient.prototype;
    const path = file('wlans: [{name: Harbour, network: IoT}]');
    const meddling = (...args: Parameters<typeof applyConfig>) => {
      vi.spyOn(ServerClient.prototype, 'post').mockImplementation(function (
        this: ServerClient,
        to,
        body: any,
      ) {
        const wlan = site().find('wlanconf', 'Harbour', 'name')!;
        if (body.dry_run === false) wlan.networkconf_id = site().idOf('networkconf', 'Guest');
        return post.call(this, to, body);
      });
      return applyConfig(...args);
    };
    const { code, output } = await run(meddling, path, { yes: true });
    expect([code, output]).toEqual([1, expect.stringContaining('has changed since')]);
  });

  it('says when a change waits for approval, and can wait for it', async () => {
    const path = file('settings: {leds: {led_enabled: false}}');
    const asked = await run(applyConfig, path, { yes: true });
    expect(asked.code, asked.output).toBe(4);
    const [change_id] = /chg_\w+/.exec(asked.output)!;
    const approving = async (...args: Parameters<typeof applyConfig>) => {
      const told = vi.spyOn(process.stderr, 'write');
      const applying = applyConfig(...args);
      await vi.waitFor(() => expect(told).toHaveBeenCalled(), 20_000);
      await server.request(`/approvals/${change_id}/approve`, { as: 'approver', body: {} });
      await applying;
    };
    expect(await run(approving, path, { yes: true, wait: true })).toMatchObject({ code: 0 });
  });
});

describe('variables', () => {
  const filled = (text: string, environment = {}) => fillFile(text, 'site.yaml', environment).text;

  it('fill in any text as one value, and move no line', () => {
    const file = 'a: [${X}, "<${X}>"]\nb: |\n  ${X}\n  $${X}\n# ${UNSET}\nc: end';
    const values = fc.oneof(
      fc.string({ unit: 'binary', minLength: 1 }),
      fc.constantFrom('x\nd: 1', '${X}', '$', '*a', '~'),
    );
    const property = fc.property(values, (X) => {
      const text = filled(file, { X });
      const { a, b, ...rest }: any = parseYaml(text, (problem) => new Error(problem));
      const read = [...a, b].map((value) => fillVariables(value, () => 'unfilled'));
      expect([read, rest]).toEqual([[X, `<${X}>`, `${X}\n\${X}\n`], { c: 'end' }]);
      expect(text.split('\n')[5]).toBe('c: end');
    });
    fc.assert(property, { seed: 17, numRuns: 60 });
  });

  it('stay hidden where a message trims them or cuts them short', () => {
    const [A, B] = [Array.from({ length: 100 }, (_, n) => n).join(''), 'from a file\n'];
    const { hide } = fillFile('a: [${A}, ${B}]', 'site.yaml', { A, B });
    expect(hide(`not "${A.slice(0, 75)}, nor 'from a file'.`)).toBe("not \"${A}, nor '${B}'.");
  });

  it('must be set, and cannot be keys', () => {
    expect(() => filled('a: 1\nb: ${X}', { X: '' })).toThrow('unset or empty: X (line 2)');
    expect(() => filled('${X}: 1', { X: 'a' })).toThrow(
      'line 1: A variable can stand only in a value',
    );
  });
});
