import { omit } from 'es-toolkit/object';
import { textOf } from '../../../common/json.js';
import { demand, type FieldMap, InvalidBody, showMapped, storeMapped, type View } from './view.js';

const TTL = { ttl: 'ttlSeconds' };

/** Each record type's name as a policy, and the fields that only it has. */
const TYPES: Readonly<Record<string, readonly [string, FieldMap]>> = {
  A: ['A_RECORD', { value: 'ipv4Address', ...TTL }],
  AAAA: ['AAAA_RECORD', { value: 'ipv6Address', ...TTL }],
  CNAME: ['CNAME_RECORD', { value: 'targetDomain', ...TTL }],
  MX: ['MX_RECORD', { value: 'mailServerDomain', priority: 'priority' }],
  TXT: ['TXT_RECORD', { value: 'text' }],
  SRV: [
    'SRV_RECORD',
    { value: 'serverDomain', priority: 'priority', weight: 'weight', port: 'port' },
  ],
  NS: ['FORWARD_DOMAIN', { value: 'ipAddress' }],
};

export const dnsPolicies: View = {
  table: 'static-dns',

  show(row) {
    const [type, fields = {}] = TYPES[textOf(row.record_type)] ?? [];
    const [service, protocol, ...rest] = textOf(row.key).split('.');
    const name =
      type === 'SRV_RECORD' ? { service, protocol, domain: rest.join('.') } : { domain: row.key };
    return { type, enabled: row.enabled, ...name, ...showMapped(row, fields) };
  },

  store(body) {
    const found = Object.entries(TYPES).find(([, [type]]) => type === body.type);
    if (!found) throw new InvalidBody('type is not that of a DNS policy');
    const [record_type, [, fields]] = found;
    const name = record_type === 'SRV' ? ['service', 'protocol', 'domain'] : ['domain'];
    const known = ['type', 'enabled', ...name, ...Object.values(fields)];
    demand(body, known);
    const [stray] = Object.keys(omit(body, known));
    if (stray) throw new InvalidBody(`Unknown request body property '$.${stray}'`);
    const key = name.map((part) => textOf(body[part])).join('.');
    return { record_type, key, enabled: body.enabled, ...storeMapped(body, fields) };
  },
};
