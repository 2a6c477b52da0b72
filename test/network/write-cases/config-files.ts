import type { WriteCase } from '../../support/write-case.js';

export default [
  {
    tool: 'apply_config',
    args: {
      config_yaml: `
networks:
  - {name: Lab, vlan: 60, subnet: 10.0.60.0/24}
wlans:
  - {name: Lab, network: Lab, passphrase: case-phrase}
  - {name: Harbour, hide_ssid: true}
switch_ports:
  - {device: Core Switch, port: 6, name: Bench, native_network: Lab}
`,
    },
  },
] satisfies WriteCase[];
