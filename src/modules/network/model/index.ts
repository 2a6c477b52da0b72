export { builtIn } from './stages/built-in-rules.js';
export { admitsNobody } from './decode/hosts.js';
export { decodeLegacyRule, isIpv6Rule, legacyStates } from './decode/legacy-rules.js';
export {
  decodeNamedRecords,
  type NamedRecords,
  portsIn,
  sectionOf,
  wanPortsOf,
} from './decode/named-records.js';
export { policyStates } from './decode/policies.js';
export { decodeSite, LIST_NAMES, partsOf, recordsFrom, type SiteRecords } from './decode/site.js';
export {
  isTargeted,
  objectTarget,
  qosTargets,
  trafficTargeting,
  trafficTargets,
} from './decode/targets.js';
export * from './first-match.js';
export * from './flows.js';
export { zoneOf } from './stages/gateway-stages.js';
export { withGeneratedPolicies } from './generated-policies.js';
export { hostOf, hostWithMac } from './hosts.js';
export { locate } from './locate.js';
export type * from './outcome.js';
export * from './ranges.js';
export * from './reach.js';
export { distinctMoments, type When } from './schedule.js';
export { mayOpenFrom } from './rules-between.js';
export * from './site-model.js';
