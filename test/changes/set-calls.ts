/** `calls(['create_vlan', {…}], …)` as the arguments of apply_changes. */
export const calls = (...pairs: [string, object][]) => ({
  changes: pairs.map(([tool, args]) => ({ tool, arguments: args })),
});

export const LAB = { name: 'Lab', vlan_id: 77, subnet: '10.77.0.0/24' };
export const LAB_WIFI = { name: 'Lab Wi-Fi', passphrase: 'lab-passphrase-1', network_id: 'Lab' };

/** A VLAN with Wi-Fi and one exception. */
export const labCalls: [string, object][] = [
  ['create_vlan', LAB],
  ['create_firewall_zone', { name: 'Lab zone', networks: ['Lab'] }],
  ['create_wlan', LAB_WIFI],
  [
    'create_firewall_policy',
    {
      name: 'Lab prints',
      action: 'ALLOW',
      source_zone: 'Lab zone',
      source_network_ids: ['Lab'],
      destination_zone: 'Internal',
      destination_addresses: ['192.168.1.30'],
    },
  ],
];
