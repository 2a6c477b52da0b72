import { type Change, type Fields, type Step, textOf, ToolError } from '../../../../index.js';
import { quotedName } from '../../../../internal.js';
import { type Command, commandChange, type Site } from '../../core/index.js';
import { deviceCommand, deviceStep, outage } from '../device-commands.js';
import { findDevice, labelOf } from '../devices.js';

const CONNECTED = 1;
export const UPGRADING = 4;
/** Connected, on firmware that the console cannot manage, or provisioning. */
const READY = [CONNECTED, 3, 5];
const STATES: Readonly<Record<string, string>> = {
  0: 'offline',
  4: 'upgrading',
  5: 'provisioning',
  6: 'missing heartbeats',
  11: 'isolated',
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
  return READY.some((state) => state === device.state) ? undefined : stateOf(device);
}

function stateOf(device: Fields): string {
  const state = textOf(device.state);
  return `${quotedName(labelOf(device))} is ${STATES[state] ?? `in state ${state}`}`;
}

/** A device stays connected for a while after the command, so only its version tells. */
async function missingEffect(site: Site, { id, name, context }: Step): Promise<string | undefined> {
  const device = await findDevice(site, id);
  const { state, version } = device;
  if (state !== CONNECTED) return `${stateOf(device)}.`;
  const { from, to } = context ?? {};
  const isNew = version && (from ? version !== from : version === to);
  return isNew
    ? undefined
    : `'${name}' still runs ${textOf(from ?? version) || 'its old firmware'}.`;
}
