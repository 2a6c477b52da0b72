import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { mermaidOf } from '../../src/modules/network/monitoring/topology/mermaid.js';
import { useSite } from './site.js';

const bytes = (value) => Buffer.byteLength(JSON.stringify(value));

describe('the topology', () => {
  const site = useSite();
  const macOf = (name) => site.row('device', name).mac;

  it('says what each device and client hangs on', async () => {
    const { nodes, complete } = await site.run('get_topology');
    const node = (name) => nodes.find((each) => each.name === name);
    expect(complete).toBe(true);
    expect(nodes[0]).toMatchObject({ name: 'Gateway' });
    expect(node('Workshop AP')).toMatchObject({ parent: macOf('Workshop Switch'), port: 2 });
    expect(node('NAS')).toMatchObject({ parent: macOf('Core Switch'), port: 6 });
    expect(node('maya-laptop')).toMatchObject({ parent: macOf('Studio AP'), wireless: true });
  });

  it('draws the part below a device', async () => {
    const args = { format: 'mermaid', root: 'workshop switch', clients: false };
    expect((await site.run('get_topology', args)).mermaid).toBe(
      'flowchart LR\nn0["Workshop Switch"]\nn0 ---|port 2| n1["Workshop AP<br>4 clients"]',
    );
  });

  it('keeps devices whose uplinks form a ring', async () => {
    site.row('device', 'Core Switch').uplink.uplink_mac = macOf('Workshop Switch');
    expect((await site.run('get_topology')).nodes).toHaveLength(26);
    expect((await site.run('get_topology', { root: 'Core Switch' })).device_count).toBe(5);
  });

  it('keeps any name a label', () => {
    const syntax = fc.constantFrom('"]', '\n', '-->', '<b>', '%%', '`', '#35;', 'direction TB');
    const names = fc
      .array(fc.oneof(syntax, fc.string({ unit: 'grapheme' })))
      .map((it) => it.join(''));
    const property = fc.property(names, (name) => {
      const diagram = mermaidOf([{ mac: 'a', name, type: 'usw' }]);
      const [, label] = /^flowchart LR\nn0\["((?:[\p{L}\p{M}\p{N} -]|#\d+;)+)"\]$/u.exec(diagram)!;
      expect(label).not.toMatch(/direction\s/);
      const shown = label!.replace(/#(\d+);/g, (_, code) => String.fromCodePoint(code));
      expect(shown).toBe((name || 'a').replace(/\p{Cc}/gu, ' '));
    });
    fc.assert(property, { seed: 10 });
  });
});

describe('2,000 clients and 200 devices', () => {
  const site = useSite(10, { simulator: { clients: 2000, devices: 200 } });

  it.each(['json', 'mermaid'])('%s shows every device and counts the clients', async (format) => {
    const reply = await site.run('get_topology', { format });
    expect(bytes(reply)).toBeLessThanOrEqual(48_000);
    expect(reply).toMatchObject({ complete: false, omitted: { devices: 0, clients: 2000 } });
    expect(reply.nodes ?? reply.mermaid.split('\n').slice(1)).toHaveLength(200);
  });

  it.each(['list_switch_ports', 'list_traffic_flows', 'list_known_clients'])(
    '%s comes in pages',
    async (tool) => {
      const reply = await site.run(tool);
      expect(bytes(reply)).toBeLessThanOrEqual(48_000);
      expect(reply.next_cursor).toEqual(expect.any(String));
    },
  );

  it.each(['json', 'mermaid'])('%s says how many devices long names crowd out', async (format) => {
    for (const device of site.state().rows('device')) device.name = '€'.repeat(128);
    await site.run('provision_device', { device_mac: site.state().rows('device')[1]!.mac });
    const reply = await site.run('get_topology', { format });
    const shown = reply.nodes ?? reply.mermaid.split('\n').slice(1);
    expect(bytes(reply)).toBeLessThanOrEqual(48_000);
    expect(shown.length).toBeLessThan(200);
    expect(shown.length + reply.omitted.devices).toBe(200);
  });
});
