import { type Fields, ToolError } from '../../../../index.js';
import { formats, objectOf, type Selectors, withSelectorType } from '../../core/index.js';
import * as ip from '../../addresses/ip.js';

/** The console refuses a field under a filter type that does not read it. */
const SELECTORS: Selectors = {
  typeField: 'filter_type',
  any: 'NONE',
  fields: {
    ADDRESS_AND_PORT: ['address', 'port'],
    NETWORK_CONF: ['network_conf_id'],
    FIREWALL_GROUPS: ['firewall_group_ids'],
    IID_AND_PORT: ['iid', 'port'],
  },
};

export const natFilter = objectOf({ address: formats.addresses, port: formats.ports });

/** A filter with its type, and with the fields that the console stores on every filter. */
export function completeFilter(name: string, asked: Fields, stored: unknown): Fields {
  return {
    firewall_group_ids: [],
    invert_address: false,
    invert_port: false,
    ...withSelectorType(SELECTORS, name, asked, stored),
  };
}

/** A filter from an address or a network's name, which a leading `!` inverts. */
export function newFilter(typed: string, port: string): Fields {
  const [, inverted, target = ''] = /^(!?)\s*(.*)$/s.exec(typed.trim()) ?? [];
  if (inverted && !target)
    throw new ToolError('invalid', 'Give an address or network after the !.');
  const selector = ip.parseSpan(target) ? 'address' : 'network_conf_id';
  return { [selector]: target, port: port.trim(), invert_address: !!inverted };
}
