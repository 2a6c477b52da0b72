import { partition, sortBy } from 'es-toolkit/array';
import { type Fields, textOf } from '../../../../common/json.js';
import type { Rule, SiteModel } from '../site-model.js';
import { decodeAclRule } from './acl-rules.js';
import { decodeLegacyRule } from './legacy-rules.js';
import { decodeNamedRecords, type NamedRecords, wanAddressesOf } from './named-records.js';
import { decodeDnatRule, decodeForward } from './nat.js';
import { decodePolicy } from './policies.js';

type ListName =
  | 'networks'
  | 'wlans'
  | 'devices'
  | 'groups'
  | 'zones'
  | 'policies'
  | 'legacyRules'
  | 'natRules'
  | 'forwards'
  | 'aclRules'
  | 'system';

/** A site's lists as the classic and v2 APIs give them. Without zones it uses legacy rules. */
export type SiteRecords = Readonly<Partial<Record<ListName, readonly Fields[]>>>;

/** Never throws. What it cannot read of a rule becomes that rule's `doubt`. */
export function decodeSite(records: SiteRecords): SiteModel {
  const named = decodeNamedRecords(records);
  const wanAddresses = wanAddressesOf(records.devices);
  const enabled = (list: readonly Fields[] = []): Fields[] =>
    list.filter((record) => record.enabled !== false);
  // Between equal indexes the console's choice is not known, so the block goes first.
  const inOrder = (list: Fields[], decode: (rule: Fields, named: NamedRecords) => Rule): Rule[] =>
    sortBy(
      list.map((record) => decode(record, named)),
      ['index', ({ action }) => (action === 'block' ? 0 : 1)],
    );

  const forwards = enabled(records.forwards).map((each) =>
    decodeForward(each, named, wanAddresses),
  );
  const dnatRules = enabled(records.natRules).filter(({ type }) => type === 'DNAT');
  const [macAcls, ipAcls] = partition(enabled(records.aclRules), ({ type }) => type === 'MAC');
  return {
    networks: [...new Set(named.networks.values())],
    zones: [...new Set(named.zones.values())],
    wlans: (records.wlans ?? []).map((wlan) => ({
      id: textOf(wlan._id),
      name: textOf(wlan.name),
      isGuest: wlan.is_guest === true,
      isolatesClients: wlan.l2_isolation === true,
    })),
    wanAddresses,
    timeZone: textOf(records.system?.[0]?.timezone) || undefined,
    inspections: [],
    policies: inOrder(enabled(records.policies), decodePolicy),
    legacyRules: inOrder(enabled(records.legacyRules), decodeLegacyRule),
    redirects: [...inOrder(dnatRules, decodeDnatRule), ...forwards.map(({ redirect }) => redirect)],
    forwards: forwards.map(({ allow }) => allow),
    macAcls: inOrder(macAcls, decodeAclRule),
    ipAcls: inOrder(ipAcls, decodeAclRule),
  };
}
