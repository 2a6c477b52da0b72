export { assess, describeReferrer } from './assess.js';
export { RecordRef, RecordUpdate } from './args.js';
export {
  blanked,
  classic,
  type Collection,
  integration,
  patched,
  readFrom,
  setting,
  updateOnly,
  v2,
  viewed,
} from './collection.js';
export { type Command, stepOf } from './command.js';
export { entries, entryId } from './entries.js';
export {
  commandChange,
  createChange,
  deleteChange,
  settingChange,
  updateChange,
} from './envelopes.js';
export { clientImpact, type Foothold, footholdIn, pathsThrough, serverPath } from './foothold.js';
export * as formats from './formats.js';
export { ifOffered, needs } from './if-offered.js';
export * as ip from './ip.js';
export { NetworkApi } from './network-api.js';
export { Descriptions, NetworkArea } from './network-area.js';
export { hasExactly, type OfficialRoute, withOfficialWrites } from './official-writes.js';
export { leadersOf, nextIndex, orderSummary } from './order.js';
export { parsePorts, portsOverlap } from './ports.js';
export { fieldsOf, formatted, given } from './prepare.js';
export { creation, externalIdOf, revision, type StepOptions } from './record-steps.js';
export { linksIn, mapAt, referrersOf, valuesAt } from './references.js';
export { requireIntegration } from './require-integration.js';
export {
  type Action,
  crud,
  type Draft,
  type Edit,
  idOf,
  idsOf,
  isBlank,
  isBuiltIn,
  nameOf,
  type Resource,
  writable,
} from './resource.js';
export { type CappedList, rowsOf, type SiteApi, type SiteWriter } from './site-api.js';
export type { Site } from './site.js';
export { typedLike, unfenced } from './typed-text.js';
