import { pick } from 'es-toolkit/object';
import { type Fields, recordPath, textOf } from '../../../../index.js';
import { type Collection, ifOffered, integration, patched } from '../../core/index.js';

const PATH = 'dns/policies';

/** Each record type as a DNS policy: its type there, the field of its value, and its numbers. */
export const RECORD_TYPES: Readonly<
  Record<string, { policy: string; value: string; numbers: readonly string[] }>
> = {
  A: { policy: 'A_RECORD', value: 'ipv4Address', numbers: ['ttl'] },
  AAAA: { policy: 'AAAA_RECORD', value: 'ipv6Address', numbers: ['ttl'] },
  CNAME: { policy: 'CNAME_RECORD', value: 'targetDomain', numbers: ['ttl'] },
  MX: { policy: 'MX_RECORD', value: 'mailServerDomain', numbers: ['priority'] },
  TXT: { policy: 'TXT_RECORD', value: 'text', numbers: [] },
  SRV: { policy: 'SRV_RECORD', value: 'serverDomain', numbers: ['priority', 'weight', 'port'] },
  NS: { policy: 'FORWARD_DOMAIN', value: 'ipAddress', numbers: [] },
};

/** Serves v2 records from the Integration API's DNS policies, where the console has those. */
export function preferringPolicies(records: Collection): Collection {
  const policies = integration(PATH);
  return {
    ...records,
    async list(site) {
      const isAllowed = site.unifi.controller.writeApi === 'auto';
      const listed = isAllowed ? await ifOffered(policies.list(site)) : undefined;
      return listed?.map(recordOf) ?? records.list(site);
    },
    create: async (site, fields) =>
      (await site.writesOfficially(PATH))
        ? policies.create(site, policyOf(fields))
        : records.create(site, fields),
    async update(site, current, patch) {
      if (!(await site.writesOfficially(PATH))) return records.update(site, current, patch);
      const body = policyOf(patched(current, patch));
      return site.send('integration', 'PUT', recordPath(PATH, current._id), body);
    },
    remove: async (site, current) =>
      (await site.writesOfficially(PATH))
        ? policies.remove(site, { id: current._id })
        : records.remove(site, current),
  };
}

function recordOf(policy: Fields): Fields {
  const [record_type = policy.type, { value = '' } = {}] =
    Object.entries(RECORD_TYPES).find(([, type]) => type.policy === policy.type) ?? [];
  return {
    _id: policy.id,
    key: [policy.service, policy.protocol, policy.domain].map(textOf).filter(Boolean).join('.'),
    record_type,
    value: policy[value],
    enabled: policy.enabled,
    ...('ttlSeconds' in policy && { ttl: policy.ttlSeconds }),
    ...pick(policy, ['priority', 'weight', 'port']),
  };
}

function policyOf(record: Fields): Fields {
  const { policy, value = '', numbers = [] } = RECORD_TYPES[textOf(record.record_type)] ?? {};
  const [service, protocol, ...domain] = textOf(record.key).split('.');
  return {
    type: policy,
    enabled: record.enabled,
    domain: record.key,
    ...(record.record_type === 'SRV' && { service, protocol, domain: domain.join('.') }),
    [value]: record.value,
    ...Object.fromEntries(
      numbers.map((field) => [field === 'ttl' ? 'ttlSeconds' : field, record[field] ?? 0]),
    ),
  };
}
