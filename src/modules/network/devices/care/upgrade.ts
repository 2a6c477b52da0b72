import { type Change, type Fields, type Step, textOf, ToolError } from '../../../../index.js';
import { type Command, commandChange, type Site } from '../../core/index.js';
import { deviceCommand, deviceStep, outage } from '../device-commands.js';
import { findDevice, labelOf } from '../devices.js';

const CONNECTED = 1;
const UNREADY = [0, 4];
const STATES: Readonly<Record<string, string>> = {
  0: 'offline',
  4: 'upgrading',
  5: 'provisioning',
};

export const upgrade: Command = {
  ...deviceCommand('upgrade_device', 'Firmware is not rolled back.', outage),
  missingEffect,
};

export function upgradeChange(device: Fields): Change {
  const [name, from, to] = [labelOf(device), device.version, device.upgrade_to_firmware];
  if (!device.upgradable)
    throw new ToolError('conflict', `No firmware after ${textOf(from)} is offered for '${name}'.`);
  // With the versions in the step, a token stands for this firmware and no later one.
  const step = { ...deviceStep(upgrade, device, { cmd: 'upgrade' }), context: { from, to } };
  const target = textOf(to) || 'the latest firmware';
  return commandChange(`Upgrade '${name}' from ${textOf(from)} to ${target}`, step);
}

/** Undefined if the device can take the command now. */
export function whyUnready(device: Fields): string | undefined {
  return UNREADY.some((state) => state === device.state) ? stateOf(device) : undefined;
}

function stateOf(device: Fields): string {
  const state = textOf(device.state);
  return `'${labelOf(device)}' is ${STATES[state] ?? `in state ${state}`}`;
}

/** A device stays connected for a while after the command, so only its version tells. */
async function missingEffect(site: Site, { id, name, context }: Step): Promise<string | undefined> {
  const device = await findDevice(site, id);
  const { state, version } = device;
  if (state !== CONNECTED) return `${stateOf(device)}.`;
  if (!version || version === context?.from)
    return `'${name}' still runs ${textOf(context?.from)}.`;
  return undefined;
}
