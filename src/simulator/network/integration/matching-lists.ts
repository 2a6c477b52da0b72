import { itemsIn, textOf } from '../../../common/json.js';
import { itemTexts, showAddress, showPort } from './traffic-filters.js';
import { demand, type View } from './view.js';

const TYPES: Readonly<Record<string, string>> = {
  'address-group': 'IPV4_ADDRESSES',
  'ipv6-address-group': 'IPV6_ADDRESSES',
  'port-group': 'PORTS',
};

export const matchingLists: View = {
  table: 'firewallgroup',
  show: ({ name, group_type, group_members }) => ({
    name,
    type: TYPES[textOf(group_type)],
    items: itemsIn(group_members)
      .map(textOf)
      .map(group_type === 'port-group' ? showPort : showAddress),
  }),
  store(body) {
    demand(body, ['name', 'type', 'items']);
    const group_type = Object.keys(TYPES).find((type) => TYPES[type] === body.type);
    return { name: body.name, group_type, group_members: itemTexts(body) };
  },
};
