import { uniqBy } from 'es-toolkit/array';
import { type Fields, textOf } from '../../../../index.js';
import { type Command, formats, ifOffered, type Site } from '../../core/index.js';
import { deviceCommand, outage } from '../device-commands.js';
import { devices } from '../devices.js';

export const adopt = deviceCommand('adopt_device', 'Only remove_device, a reset, takes it back.');
export const provision = deviceCommand('provision_device', 'It changes no setting.');
export const migrate = deviceCommand(
  'migrate_device',
  'Until the other console has taken the device, cancel calls it back.',
  outage,
);
export const remove: Command = {
  ...deviceCommand('remove_device', 'The device is reset and its settings are lost.', outage),
  path: 'cmd/sitemgr',
};
export const move: Command = {
  ...deviceCommand('move_device', 'Move it back from the other site.', outage),
  path: 'cmd/sitemgr',
};

export const informUrl = formats.format('like http://console.example:8080/inform', (value) => {
  const url = URL.parse(textOf(value).trim());
  const fits = url && /^https?:$/.test(url.protocol) && url.pathname === '/inform';
  return fits && !url.username && !url.password ? url.href : undefined;
});

/** Each API may know of devices that the other does not show. */
export async function pendingDevices(site: Site): Promise<Fields[]> {
  const [all, announced = []] = await Promise.all([
    site.list(devices),
    ifOffered(site.wholeIntegration('/pending-devices')),
  ]);
  const pending: Fields[] = [
    ...all.filter(({ adopted }) => adopted === false),
    ...announced.map(({ macAddress, ipAddress, firmwareVersion, ...rest }) => ({
      mac: macAddress,
      ip: ipAddress,
      version: firmwareVersion,
      ...rest,
    })),
  ];
  return uniqBy(pending, ({ mac }) => mac);
}
