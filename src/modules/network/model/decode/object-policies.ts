import { type Fields, fieldsIn, isFields, itemsIn } from '../../../../common/json.js';
import { EVERY_CHAIN, type Rule, type Scope, type SiteModel } from '../site-model.js';
import { type NamedRecords, textsIn } from './named-records.js';
import { type Condition, ruleFrom, undecidedIn } from './rule-parts.js';
import { objectTarget } from './targets.js';

/** The policies and ACLs that a console was seen to make of object policies. */
export function decodeObjectPolicies(
  objects: readonly Fields[],
  groups: readonly Fields[],
  named: NamedRecords,
): SiteModel['objects'] {
  const gatewayMacs = textsIn([...new Set(named.networks.values())].map((each) => each.gatewayMac));
  const decoded = objects.map((object) => {
    const { enabled, internet, local } = fieldsIn(object.secure);
    const block = (chain: string, part: Fields): Rule[] => {
      const scope = enabled === false ? undefined : blockedBy(part);
      if (!scope) return [];
      const source = [
        objectTarget(object.target_type, itemsIn(object.targets), groups, named),
        scope,
      ];
      const { schedule } = part;
      const undecided = scope.doubt ? entriesOf(part, part.mode === 'ALLOWLIST' ? '!' : '') : [];
      return [
        ruleFrom(object, {
          type: 'object_policy',
          chain,
          action: 'block',
          schedule,
          source,
          destination: [],
          undecided,
        }),
      ];
    };
    const inside = fieldsIn(local);
    const acls = block(EVERY_CHAIN, inside);
    // Only a quarantine lacks the exception for the gateway, and so cuts off the internet too.
    const exceptions = (inside.mode === 'QUARANTINE' ? [] : acls).map((rule): Rule => ({
      ...rule,
      action: 'allow',
      destination: { macs: gatewayMacs },
      doubt: undefined,
    }));
    return {
      policies: [
        ...block('to-internet' satisfies Scope, fieldsIn(internet)),
        ...block('to-gateway' satisfies Scope, inside),
        ...block('to-other-zones' satisfies Scope, inside),
      ],
      acls: [...exceptions, ...acls],
    };
  });
  return {
    policies: decoded.flatMap(({ policies }) => policies),
    acls: decoded.flatMap(({ acls }) => acls),
  };
}

/** Undefined if this part of the object blocks nothing. */
function blockedBy({ mode, everything }: Fields): Condition | undefined {
  if (!mode || (mode === 'ALLOWLIST' && everything)) return undefined;
  const blocksAll =
    mode === 'TURN_OFF_INTERNET' || mode === 'QUARANTINE' || (mode === 'BLOCKLIST' && everything);
  return blocksAll
    ? {}
    : { doubt: 'it matches by its own lists of applications, domains or hosts' };
}

/** The entries of every list in it, at any depth. */
function entriesOf(part: Fields, prefix: string): string[] {
  if (part.enabled === false) return [];
  return Object.entries(part).flatMap(([field, held]) => {
    if (field === 'schedule') return [];
    return isFields(held)
      ? entriesOf(held, `${prefix}${field} `)
      : undecidedIn(part, prefix, [field]);
  });
}
