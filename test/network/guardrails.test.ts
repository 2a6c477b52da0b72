import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { checkGuardrails } from '../../src/cli/console/doctor-guardrails.js';
import { Settings } from '../../src/config/settings.js';
import { GuardrailsFile } from '../../src/modules/network/reachability/guardrails/guardrails-file.js';
import { parseGuardrails } from '../../src/modules/network/reachability/guardrails/parse-guardrails.js';
import { useResetServer } from '../support/reset-server.js';
import { writesTo } from '../support/whole-catalogue.js';

const FILE = `
never:
  - { name: No remote desktop, from: internet, to: any, port: 3389 }
  - name: Guests stay out
    from: Guest
    to: [Staff, Default]
    except: [{ to: Printer, port: [631, 9100] }, { port: 53 }]
  - { name: Cameras stay in, from: Cameras, to: Staff, port: 22 }
always:
  - { name: Staff reach the NAS, from: Staff, to: NAS, port: 445, controllers: [default] }
`;

describe('guardrails', () => {
  const folder = mkdtempSync(join(tmpdir(), 'guardrails-'));
  const path = join(folder, 'guardrails.yaml');
  writeFileSync(path, FILE);
  const fresh = useResetServer();
  afterAll(() => rmSync(folder, { recursive: true }));

  async function start() {
    const server = await fresh({ env: { MCP_UNIFI_GUARDRAILS_FILE: path } });
    const site = server.simulator.state.network.site;
    const refusal = async (tool: string, args: object) => {
      const sent = writesTo(server).length;
      const { body } = await server.call(tool, args);
      expect(writesTo(server)).toHaveLength(sent);
      return body.error;
    };
    const macOf = (name: string) => site.find('user', name, 'name')!.mac;
    return { server, site, refusal, macOf };
  }
  const rdp = {
    name: 'RDP',
    fwd: '192.168.1.21',
    dst_port: '33890',
    fwd_port: '3389',
    proto: 'tcp',
  };
  const guests = {
    name: 'Hole',
    action: 'allow',
    source_zone: 'Hotspot',
    destination_zone: 'Internal',
  };
  const block = {
    name: 'Wall',
    action: 'block',
    source_zone: 'Internal',
    destination_zone: 'Internal',
  };

  it('refuses with the name and an example, whichever tool and port', async () => {
    const { refusal } = await start();
    expect(await refusal('create_port_forward', rdp)).toMatch(
      /guardrail 'No remote desktop'. The internet could reach Build Server \(192.168.1.21\) on TCP 3389, through outside port 33890/,
    );
    const moved = { forward_id: 'NAS HTTPS', updates: { dst_port: '3389' } };
    expect(await refusal('update_port_forward', moved)).toContain('No remote desktop');
    const changes = [{ tool: 'create_port_forward', arguments: rdp }];
    expect(await refusal('apply_changes', { changes })).toContain('No remote desktop');
    expect(await refusal('create_firewall_policy', guests)).toMatch(
      /'Guests stay out'. Guest could reach/,
    );
    expect(await refusal('create_firewall_policy', block)).toMatch(
      /Staff could not reach NAS \(192.168.1.20\) on TCP 445/,
    );
  });

  it('refuses what leaves one unknown', async () => {
    const { server, site, refusal } = await start();
    await server.run('create_firewall_policy', { ...guests, enabled: false });
    site.find('firewall-policies', 'Hole', 'name')!.match_ip_sec = true;
    const args = { policy: 'Hole', updates: { enabled: true } };
    expect(await refusal('update_firewall_policy', args)).toMatch(
      /unknown whether it keeps guardrail 'Guests stay out'/,
    );
  });

  it('refuses an undo and a restore that would break one', async () => {
    const { server, site, refusal } = await start();
    site.find('portforward', 'NAS HTTPS', 'name')!.dst_port = '3389';
    const backup_json = JSON.stringify(await server.run('backup_config'));
    const { change_id } = await server.run('delete_port_forward', { forward_id: 'NAS HTTPS' });
    expect(await refusal('undo_change', { change_id })).toContain('No remote desktop');
    expect(await refusal('restore_config', { backup_json })).toContain('No remote desktop');
  });

  it('keeps its names from being changed, dropped or taken', async () => {
    const { refusal, macOf } = await start();
    const stands = (name: string) => `what '${name}' stands for`;
    expect(
      await refusal('update_vlan', { network_id: 'Guest', updates: { name: 'Visitors' } }),
    ).toContain(stands('Guest'));
    expect(await refusal('forget_client', { mac: macOf('Printer') })).toContain(stands('Printer'));
    expect(
      await refusal('update_clients', {
        updates: [{ mac: macOf('Build Server'), name: 'Printer' }],
      }),
    ).toContain(stands('Printer'));
  });

  it('holds although another device has taken a name', async () => {
    const { site, refusal } = await start();
    site.find('user', 'Build Server', 'name')!.name = 'Guest';
    expect(await refusal('create_firewall_policy', guests)).toContain('Guests stay out');
  });

  it('is not got round by switching a network off first', async () => {
    const { server, refusal } = await start();
    await server.run('update_vlan', { network_id: 'Guest', updates: { enabled: false } });
    await server.run('create_firewall_policy', guests);
    expect(
      await refusal('update_vlan', { network_id: 'Guest', updates: { enabled: true } }),
    ).toContain('Guests stay out');
  });

  it('reports one that is broken, and refuses only what widens it', async () => {
    const { server, site, refusal } = await start();
    site.find('portforward', 'NAS HTTPS', 'name')!.dst_port = '3389';
    const { warnings } = await server.run('create_port_forward', { ...rdp, fwd_port: '80' });
    expect(warnings).toContainEqual(
      expect.stringContaining("'No remote desktop' is already broken"),
    );
    expect(
      await refusal('create_port_forward', {
        ...rdp,
        name: 'More',
        dst_port: '33891',
        fwd: '192.168.1.20',
      }),
    ).toContain('No remote desktop');
  });

  it('lets nothing through when a list cannot be read', async () => {
    const { server, refusal } = await start();
    server.simulator.faults.add({ path: '/nat', write: false, status: 400 });
    expect(await refusal('create_port_forward', { ...rdp, fwd_port: '80' })).toContain(
      'nothing shows that this change keeps the guardrails',
    );
  });

  it('reloads, keeps the last good file, and has doctor report bad names', async () => {
    const { server } = await start();
    const reloads = async () =>
      (await server.auditEntries()).filter(({ tool }) => tool === 'guardrails.reload');
    const save = async (text: string, count: number) => {
      writeFileSync(path, text);
      await vi.waitFor(async () => expect(await reloads()).toHaveLength(count), 10_000);
    };
    await save('', 1);
    expect(server.app.get(GuardrailsFile).guardrails).toHaveLength(4);
    await save(`${FILE}  - { name: Slip, from: Staf, to: NAS, controllers: [default, hq] }`, 2);
    expect(await reloads()).toMatchObject([{ success: false }, { args: { changed: ['Slip'] } }]);

    const findings = await checkGuardrails(server.app, server.app.get(Settings));
    expect(findings.map(({ status, detail }) => `${status} ${detail}`)).toEqual([
      "failed 'Slip': no controller is called 'hq'.",
      "ok 'No remote desktop' holds.",
      "ok 'Guests stay out' holds.",
      "warning 'Cameras stay in' is broken. Cameras can reach Staff on TCP 22.",
      "ok 'Staff reach the NAS' holds.",
      expect.stringMatching(/^failed 'Slip': .*Did you mean 'Staff'/),
    ]);
  });
});

describe('the guardrails file', () => {
  const entry = (fields: string) => `never: [{ name: A, from: a, to: b, ${fields} }]`;

  it('reads the same however it is typed', () => {
    const typed =
      '\ufeffNever:\r\n  -\r\n  - Name: " A "\r\n    FROM: [a]\r\n    to: b\r\n    port: 53, 80\r\n    protocol: TCP/UDP\r\nalways:\r\n';
    expect(parseGuardrails(typed)).toEqual(parseGuardrails(entry('port: [80, 53]')));
  });

  it.each([
    ['', "write 'never: []'"],
    ['nevr: []', "Did you mean 'never'"],
    [entry('ports: 1'), "Did you mean 'port'"],
    [entry('port: 80, 443'), 'Write a list as [a, b]'],
    [entry('port: 70000'), "entry 1 of 'never'"],
    [entry('port: '), 'is empty'],
    [entry('except: [{}]'), 'would lift the whole guardrail'],
    ['never: [{ name: A, from: a }]', "'to' in entry 1"],
  ])('refuses %j', (text, problem) => {
    expect(() => parseGuardrails(text)).toThrow(problem);
  });
});
