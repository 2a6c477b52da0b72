import { mapValues, pick } from 'es-toolkit/object';
import type { Fields, Step } from '../../../../index.js';
import { admitsNobody } from '../../model/index.js';

/**
 * Ports and profiles have no on/off field, and the console ignores `forward: disabled` by itself.
 * Its own pages also take the networks away and switch on a MAC filter that admits nobody.
 */
export const SHUT: Fields = {
  forward: 'disabled',
  native_networkconf_id: '',
  tagged_vlan_mgmt: 'block_all',
  port_security_enabled: true,
  port_security_mac_address: [],
};

/** These would give a shut port a network again. */
const DROPPED = ['portconf_id', 'voice_networkconf_id'];

export function isShut(settings: Fields): boolean {
  return settings.forward === 'disabled' || admitsNobody(settings);
}

/** The patch that shuts a port or profile. */
export function shutting(current: Fields): Fields {
  const held = DROPPED.filter((field) => current[field]);
  return { ...SHUT, ...mapValues(pick(current, held), () => null) };
}

/** The patch that opens a shut port at the defaults, as the console's own pages do. */
export function opening(current: Fields): Fields {
  const lostNetworks = current.native_networkconf_id === '';
  return {
    forward: null,
    ...(admitsNobody(current) && { port_security_enabled: false }),
    ...(lostNetworks && { native_networkconf_id: null, tagged_vlan_mgmt: null }),
  };
}

/**
 * The settings that shutting a port erased, from its journaled steps, latest first. Undefined if it
 * was shut elsewhere since this server last opened it.
 */
export function settingsBeforeShutting(steps: readonly Step[]): Fields | undefined {
  const last = steps.find(
    ({ before, after }) => admitsNobody(before ?? {}) !== admitsNobody(after ?? {}),
  );
  if (!last?.before || !admitsNobody(last.after ?? {})) return undefined;
  const earlier = pick(last.before, [...Object.keys(SHUT), ...DROPPED]);
  return earlier.forward === 'disabled' ? { ...earlier, forward: null } : earlier;
}
