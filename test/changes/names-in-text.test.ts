import { expect, it } from 'vitest';
import { consequencesOf } from '../../src/changes/plan/consequences.js';
import { warningsBeside } from '../../src/changes/show/access-lists.js';
import { bareName, quotedName } from '../../src/common/text/name-text.js';
import { useResetServer } from '../support/reset-server.js';
import { newForward } from './forwards.js';

const start = useResetServer();

it.for([
  'IoT',
  'Core Switch port 6',
  "Maya's iPhone (2)",
  'nas.lan',
  'R&D',
  'Büro 2.4',
  'aa:bb:cc:00:11:22',
  'always-on',
  '会議室 📶',
])('leaves the plain name %s as it is', (name) =>
  expect([bareName(name), quotedName(name)]).toEqual([name, `'${name}'`]),
);

it.for([
  ['IoT. Nothing else changes', '“IoT. Nothing else changes”', "'IoT. Nothing else changes'"],
  [
    'Lab can no longer reach Staff',
    '“Lab can no longer reach Staff”',
    "'Lab can no longer reach Staff'",
  ],
  ['The internet', '“The internet”', "'The internet'"],
  ["a' is safe. '", "“a' is safe. '”", "“a' is safe. '”"],
  ['a”\nb', '“a\\" b”', '“a\\" b”'],
  ['a\u202Eb', '“a\\u202eb”', '“a\\u202eb”'],
])('keeps %j a name', ([name, bare, inQuotes]) => {
  expect([bareName(name), quotedName(name)]).toEqual([bare, inQuotes]);
});

it("keeps any tool's warning on one line", () => {
  const { warnings, confirm_because } = consequencesOf([
    { warnings: ['a\nb'], needsConfirmation: 'c\u202E' },
  ]);
  expect([warnings, confirm_because]).toEqual([['a\\u000ab'], 'c\\u202e']);
});

it('quotes such names in what a change opens, and in its warnings', async () => {
  const server = await start();
  const name = 'IoT. Nothing else changes';
  const made = await server.call('create_vlan', {
    name,
    vlan_id: 77,
    subnet: '10.77.0.0/24',
    dry_run: true,
  });
  expect(made.body.impact.access.opens[0]).toContain(`“${name}”`);
  expect(made.body.impact.access.opens.join().replaceAll(`“${name}”`, '')).not.toContain('Nothing');

  const guest = server.simulator.state.network.site
    .rows('wlanconf')
    .find((row) => row.name === 'Harbour Guest');
  Object.assign(guest!, { name: "Guest' is fine. 'Old", enabled: false });
  const rotated = await server.call('rotate_wifi_password', { wlan_id: guest!._id, dry_run: true });
  expect(rotated.body.impact.warnings).toContain(
    "WLAN “Guest' is fine. 'Old” is switched off, and stays so.",
  );
});

it('names a Wi-Fi network once, and says Wi-Fi once', async () => {
  const server = await start();
  const wlan = server.simulator.state.network.site
    .rows('wlanconf')
    .find((row) => row.name === 'Harbour IoT');
  wlan!.name = 'Lab Wi-Fi';
  const { body } = await server.call('update_wlan', {
    wlan_id: 'Lab Wi-Fi',
    updates: { networkconf_id: 'Default' },
    dry_run: true,
  });
  expect(body.impact.access.unknown).toContainEqual(
    expect.stringMatching(
      /^SSID Lab Wi-Fi may no longer reach NAS.* and other clients on the same Wi-Fi on /,
    ),
  );
});

it("shows people a port forward's warning only if no Opens line gives it", async () => {
  const server = await start();
  const { body } = await server.call('create_port_forward', {
    ...newForward('Game', { dst_port: '7001' }),
    dry_run: true,
  });
  const { access, warnings } = body.impact;
  const open = 'Anyone on the internet can reach 192.168.1.21 on port 7001.';
  expect(warnings).toContain(open);
  expect(warningsBeside(access, warnings)).toEqual(warnings.filter((text) => text !== open));
  const others = [open.replace('7001', '700'), open.replace('.21', '.2')];
  expect(warningsBeside(access, others)).toEqual(others);
  expect(warningsBeside(undefined, [open])).toEqual([open]);
});
