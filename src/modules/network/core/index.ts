// The other subjects import core only through this file.

export { BandArg, bandIn, RecordRef, RecordUpdate } from './args.js';
export { CoreModule } from './core.module.js';
export { NetworkApi } from './network-api.js';
export { Descriptions, type FormerSteps, NetworkArea } from './network-area.js';
export {
  clientImpact,
  locateServer,
  pathsThrough,
  type ServerLocation,
  serverPath,
  targetedClients,
} from './server-location.js';
export { SiteScope } from './site-scope.js';
export { ifOffered, needs } from './api/if-offered.js';
export { type CappedList, rowsOf, SiteApi, SiteWriter } from './api/site-api.js';
export { isAtLeast, versionOf } from './api/version.js';
export {
  classic,
  type Collection,
  indexOf,
  integration,
  patched,
  readFrom,
  setting,
  updateOnly,
  v2,
  viewed,
} from './collections/collection.js';
export { entries, entryId } from './collections/entries.js';
export { type ListRoutes, macsNeeded, readNeeded } from './collections/narrowed.js';
export {
  hasExactly,
  type OfficialRoute,
  withOfficialWrites,
} from './collections/official-writes.js';
export { assess, describeReferrer } from './handlers/assess.js';
export {
  asStorable,
  checkFields,
  checkValues,
  unclearable,
  withStorableBlanks,
} from './planning/console-rules.js';
export { commandChange, createChange, settingChange, updateChange } from './planning/envelopes.js';
export { normalisePatch } from './planning/normalise-patch.js';
export { fieldsOf, formatted, given, objectOf } from './planning/prepare.js';
export { creation, externalIdOf, RECORD_STEP, revision } from './planning/record-steps.js';
export { applied, SitePlanner } from './planning/site-planner.js';
export { type Command, stepOf } from './resources/command.js';
export { listToolOf, mayListAll, maySeeNetwork } from './resources/list-tools.js';
export { highestFirst, leadersOf, nextIndex, orderSummary } from './resources/order.js';
export { lostToAuto, type Preference, withManual } from './resources/preferences.js';
export { linksIn, mapAt, referrersOf, valuesAt } from './resources/references.js';
export { requireIntegration } from './resources/require-integration.js';
export {
  type Action,
  allRefsOf,
  changesMoreThan,
  crud,
  type Draft,
  type Edit,
  equalityOf,
  hasId,
  idOf,
  idsOf,
  isBlank,
  isBuiltIn,
  nameOf,
  redirections,
  type Resource,
  type Site,
  writable,
} from './resources/resource.js';
export { type Selectors, withAdjusted, withSelectorType } from './resources/selectors.js';
export * as formats from './values/formats.js';
export { refuse, someOf } from './values/messages.js';
