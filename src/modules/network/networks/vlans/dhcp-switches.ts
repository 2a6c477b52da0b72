import type { Fields } from '../../../../index.js';

/** The console stores a DHCP option such as `dhcpd_dns_1`, but hands it out only with its switch on. */
export function dhcpSwitches(patch: Fields): Fields {
  const switches = Object.keys(patch).flatMap((field) => {
    const option = /^dhcpd_(dns|ntp|wins|gateway)(_\d)?$/.exec(field)?.[1];
    return option && patch[field] ? [[`dhcpd_${option}_enabled`, true] as const] : [];
  });
  return Object.fromEntries(switches);
}
