import { rangeOf } from '../../../../field-rules/index.js';
import type { Fields } from '../../../../index.js';
import { formats, given, refuse } from '../../core/index.js';

export const WAN_IPV6_FIELDS = [
  'wan_type_v6',
  'ipv6_wan_delegation_type',
  'wan_dhcpv6_pd_size_auto',
  'wan_dhcpv6_pd_size',
  'wan_ipv6_dns_preference',
  'ipv6_setting_preference',
];

interface WanIpv6 {
  readonly connection_type: string;
  readonly prefix_delegation: string;
  readonly pd_size: number;
  readonly dns_preference: string;
}

export function wanPatch(asked: WanIpv6): Fields {
  if (asked.connection_type === 'pppoe') {
    refuse(
      'The console has no IPv6 connection type pppoe. A PPPoE line gets IPv6 by dhcpv6 or slaac.',
    );
  }
  const patch = given({
    wan_type_v6: asked.connection_type,
    ipv6_wan_delegation_type: asked.prefix_delegation.replace('prefix-delegation', 'pd'),
    wan_ipv6_dns_preference: asked.dns_preference,
  });
  if (asked.pd_size === 0) return patch;
  const size = formats.within(rangeOf('networkconf', 'wan_dhcpv6_pd_size'))(
    asked.pd_size,
    'pd_size',
  );
  return { ...patch, wan_dhcpv6_pd_size_auto: false, wan_dhcpv6_pd_size: size };
}
