import type { Fields } from '../../../../index.js';
import { ip, parsePorts } from '../../core/index.js';

// Addresses and ports as the Integration API lists them.

export function addressItem(value: string): Fields {
  const [start, stop] = value.split('-');
  if (stop) return { type: 'IP_ADDRESS_RANGE', start, stop };
  return { type: ip.parseSpan(value)?.form === 'subnet' ? 'SUBNET' : 'IP_ADDRESS', value };
}

export function portItems(ports: string): Fields[] {
  return (parsePorts(ports) ?? []).map(({ start, stop }) =>
    start === stop
      ? { type: 'PORT_NUMBER', value: start }
      : { type: 'PORT_NUMBER_RANGE', start, stop },
  );
}
