import { expect, it } from 'vitest';
import { matcher } from '../../src/tools/exit/rows.js';
import { useServer } from '../support/server.js';

const server = useServer();

it('finds the devices that a flag is set on', async () => {
  const fields = ['name', 'upgradable'];
  const upgradable = (await server.run('list_devices', { fields })).filter((row) => row.upgradable);
  expect(upgradable).not.toEqual([]);
  expect(await server.run('list_devices', { fields, search: 'upgradable' })).toEqual(upgradable);
});

it.each<[string, object, boolean]>([
  ['Upgradable', { upgradable: true }, true],
  ['upgradable', { upgradable: false }, false],
  ['upgradable: true', { upgradable: true }, true],
  ['"upgradable":false', { upgradable: false }, true],
  ['not adopted', { adopted: false }, true],
  ['guest', { is_guest: true }, true],
  ['is_guest', { is_guest: true }, true],
  ['motion detected', { isMotionDetected: true }, true],
  ['mdns', { mdns_enabled: true }, true],
  ['disabled', { enabled: false }, true],
  ['disabled', { enabled: true, schedule: { enabled: false } }, false],
  ['disconnected', { isConnected: false }, true],
  ['uplink', { ports: [{ is_uplink: false }, { is_uplink: true }] }, true],
  ['uplink', { uplink: 'eth0', ports: [{ is_uplink: true }] }, true],
  ['iot', { enhanced_iot: true }, false],
  ['name', { name: 'on' }, false],
])('%j against %j is %s', (search, row, found) => {
  expect(matcher(search)(row)).toBe(found);
});

it.each<[string, object, boolean]>([
  ['443', { ports: [{ port: 8443 }] }, true],
  ['-67', { signal: -67 }, true],
  ['1.5', { load: 1.5 }, true],
  ['true', { enabled: true }, true],
  ['port 8', { name: 'port', index: 8 }, false],
  ['caf\u00e9', { name: 'CAFE\u0301' }, true],
])('the value %j in %j is %s', (search, row, found) => {
  expect(matcher(search)(row)).toBe(found);
});
