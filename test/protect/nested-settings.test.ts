import { expect, it } from 'vitest';
import { KEY_ONLY, useUncachedServer } from '../support/server.js';

const servers = {
  'a login': useUncachedServer(),
  'a key alone': useUncachedServer({ env: KEY_ONLY }),
};

const cases = [
  [
    'sensor',
    { motion: { sensitivity: 7 } },
    'motionSettings',
    { sensitivity: 7, sensitivityPct: 7 },
  ],
  ['sensor', { humidity: { high: 97, low: '' } }, 'humiditySettings', { highThreshold: 97 }],
  ['light', { brightness: 2 }, 'lightDeviceSettings', { ledLevel: 2 }],
  ['light', { active: 'fulltime' }, 'lightModeSettings', { enableAt: 'fulltime' }],
] as const;

for (const [credential, server] of Object.entries(servers)) {
  it.each(cases)(
    `with ${credential}, a %s given %j keeps the rest of %s`,
    async (kind, args, group, changed) => {
      const [{ id: device_id }] = await server.run('list_protect_devices', { kind });
      const read = async () => (await server.run('get_protect_device', { kind, device_id }))[group];
      const before = await read();
      expect(Object.keys(before).length).toBeGreaterThan(1);
      await server.run(`update_${kind}`, { device_id, ...args });
      expect(await read()).toEqual({ ...before, ...changed });
    },
  );
}
