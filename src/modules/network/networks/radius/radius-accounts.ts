import { rangeOf } from '../../../../field-rules/index.js';
import { type Fields, textOf, ToolError } from '../../../../index.js';
import { classic, crud, formats, given, type Resource } from '../../core/index.js';
import { networks } from '../vlans/networks.js';

/** RFC 3580: a VLAN is assigned as tunnel type 13 over medium 6. */
const VLAN_TUNNEL = { tunnel_type: 13, tunnel_medium_type: 6 };

const userName = formats.matching('a name without spaces or quotes', /^[^"'\s]+$/);

export const radiusAccounts: Resource = {
  type: 'radius_account',
  section: 'radius_accounts',
  noun: 'RADIUS account',
  at: classic('rest/account'),
  tools: crud('radius_account'),
  summary: ['_id', 'name', 'vlan', 'networkconf_id', 'tunnel_type', 'tunnel_medium_type', 'ip'],
  required: ['name', 'x_password'],
  strict: true,
  formats: {
    name: userName,
    vlan: formats.within(rangeOf('account', 'vlan')),
    ip: formats.ipv4Address,
  },
  looseRefs: { networkconf_id: networks },
  // The RADIUS server hands out `vlan`. A network alone assigns nothing.
  async adjust(asked, current, site) {
    const network = asked.networkconf_id
      ? await site.find(networks, textOf(asked.networkconf_id))
      : undefined;
    const patch: Fields = { ...given({ vlan: network?.vlan }), ...asked };
    return patch.vlan && !current?.tunnel_type ? { ...VLAN_TUNNEL, ...patch } : patch;
  },
  validate({ after, others, changes }) {
    if (!changes('name') || !others.some(({ name }) => name === after.name)) return;
    throw new ToolError('conflict', `There is already a RADIUS account '${textOf(after.name)}'.`);
  },
};
