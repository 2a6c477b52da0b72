import { type Fields, type Step, textOf } from '../../../index.js';
import { type Command, stepOf } from '../core/index.js';
import { labelOf } from './devices.js';
import { outageOf } from './outage.js';

/** A command for the device manager. Register it with `@NetworkArea`. */
export function deviceCommand(
  tool: string,
  irreversible: string,
  impact?: Command['impact'],
): Command {
  return { tool, type: 'device', path: 'cmd/devmgr', irreversible, impact };
}

/** The step that posts `body`, such as `{cmd: 'restart'}`, with the device's MAC. */
export function deviceStep(command: Command, device: Fields, body: Fields): Step {
  const mac = textOf(device.mac);
  return stepOf(command, { id: mac, name: labelOf(device) }, { ...body, mac });
}

/** The impact of a command that takes the whole device off the network. */
export const outage: Command['impact'] = (site, { id }) => outageOf(site, id);

export const restart = deviceCommand('restart_device', 'A restart cannot be taken back.', outage);

export const locate = deviceCommand('locate_device', 'Call locate_device again to switch it back.');
