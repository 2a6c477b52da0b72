import { type Fields, ToolError } from '../../../../index.js';
import { formats, given, ip, valuesAt } from '../../core/index.js';

/** The fields that count under each filter type. The console refuses them under another. */
const SELECTORS: Readonly<Record<string, readonly string[]>> = {
  ADDRESS_AND_PORT: ['address', 'port'],
  NETWORK_CONF: ['network_conf_id'],
  FIREWALL_GROUPS: ['firewall_group_ids'],
};

/** Checks a source or destination filter, and gives it the type that its fields call for. */
export const natFilter: formats.Format<Fields> = (value, field) => {
  const filter = given(formats.object(value, field));
  if (filter.filter_type === 'IID_AND_PORT') return filter;
  const types = Object.keys(SELECTORS).filter((type) =>
    SELECTORS[type]?.some((selector) => valuesAt(filter, selector).length > 0),
  );
  const [filter_type = 'NONE'] = types;
  if (types.length > 1 || (filter.filter_type ?? filter_type) !== filter_type) {
    const choice = 'one of: an address and port, a network, or firewall groups';
    throw new ToolError(
      'invalid',
      `${field} matches on ${choice}. Leave out filter_type, which follows from that.`,
    );
  }
  const known = [
    'filter_type',
    'invert_address',
    'invert_port',
    ...Object.values(SELECTORS).flat(),
  ];
  const stray = Object.keys(filter).find((name) => !known.includes(name));
  // A misspelt selector would leave a filter that matches everything.
  if (stray && !filter.filter_type)
    throw new ToolError('invalid', `${field} has no field ${stray}.`);
  return {
    firewall_group_ids: [],
    invert_address: false,
    invert_port: false,
    ...filter,
    ...(!!filter.address && { address: formats.addresses(filter.address, `${field}.address`) }),
    ...(!!filter.port && { port: formats.ports(filter.port, `${field}.port`) }),
    filter_type,
  };
};

/** A filter from an address or a network's name, which a leading `!` inverts. */
export function newFilter(typed: string, port: string): Fields {
  const [, inverted, target = ''] = /^(!?)\s*(.*)$/s.exec(typed.trim()) ?? [];
  if (inverted && !target)
    throw new ToolError('invalid', 'Give an address or network after the !.');
  const selector = ip.parseSpan(target) ? 'address' : 'network_conf_id';
  return { [selector]: target, port: port.trim(), invert_address: !!inverted };
}
