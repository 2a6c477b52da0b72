// What the built-in modules use of the host beyond the plugin API. It may change in any release.

export { checkLimits } from './tools/args/arg-limits.js';
export type { SwitchableTools } from './tools/catalogue/tool.decorator.js';
export { fitsReply } from './tools/exit/page.js';
export { matcher } from './tools/exit/rows.js';
export { fold, foldWords } from './tools/find-record.js';
export { MONTHLY_REPORT, OFFBOARD_PERSON } from './tools/prompts/shared-prompts.js';
export { PICTURE_REACH_MS } from './tools/timeline/pictures.js';

export { IdMap, UNMISTAKABLE_LENGTH } from './changes/apply/id-map.js';
export type { AccessChange, ChangedCells } from './changes/change.js';
export { ConsoleIdentities } from './changes/identity/console-identities.js';
export {
  type ConsoleIdentity,
  matchConsoles,
  parseIdentity,
} from './changes/identity/console-identity.js';
export { JournalReader } from './changes/journal/journal-reader.js';
export { NOTING_WORK } from './changes/journal/journal.js';
export { type OwnWrite, OwnWrites, type WritingChange } from './changes/journal/own-writes.js';
export { describeFields, withoutMeasurements } from './changes/plan/fingerprint.js';
export { ChecksPlans, type PlanCheck, type PlanUnderCheck } from './changes/plan/plan-checks.js';
export { InUseError } from './changes/plan/references.js';
export { earlierSteps, presentOf } from './changes/planned-state/planned-console.js';
export { viewStep } from './changes/show/plan-view.js';
export { wordsFor } from './changes/show/words/step-words.js';
export { unconfirmedWarning } from './changes/steps.js';
export {
  OUTSIDE_PREFIX,
  type OutsideChange,
  OutsideChanges,
} from './changes/undo/outside-changes.js';
export { Webhook } from './changes/webhook.js';

export { projectionOf } from './resources/project-record.js';
export { reconcile } from './resources/reconcile.js';
export { targetOf } from './resources/record-steps.js';
export { ConsoleResourceHandler, gone, ResourceHandler } from './resources/resource-handler.js';
export {
  type Action,
  identityOf,
  idOf,
  nameOf,
  type RecordDescription,
  settingsOf,
  writable,
} from './resources/resource.js';

export { reachesController } from './auth/grant-reach.js';

export { AuditLog } from './audit/audit-log.js';
export { FileWatcher } from './audit/file-watcher.js';

export { hasLowPriority, withLowPriority } from './unifi/cloud/priority.js';
export { notThroughCloud } from './unifi/cloud/unsupported.js';
export { ConsoleRegistry } from './unifi/console-registry.js';
export { hasStatus, isPlaceholder } from './unifi/console.js';
export { holdingReplies, holdsList, noteHeldList, oncePerChange } from './unifi/held-replies.js';
export { relayed } from './unifi/relayed-reader.js';

export { type ClaimedWork, DueWork, type Retry } from './store/due-work.js';
export { Locks } from './store/locks.js';
export { RetentionClock } from './store/retention-clock.js';
export type { ConfigChangesTable, ConfigHistoriesTable, Database } from './store/schema.js';
export { Store } from './store/store.js';
export { Vault } from './store/vault.js';

export { readReloadableFile } from './config/reloadable-file.js';
export { Settings } from './config/settings.js';
export { APPROVAL_CONDITIONS } from './config/variables.js';

export { backOff } from './common/async/back-off.js';
export { DAY_MS, HOUR_MS } from './common/time/duration.js';
export { type Equality, isSameValue, isUnsetOrOff } from './common/equality.js';
export { fallbackOn, messageOf, StartupError } from './common/errors.js';
export { groupByKeys } from './common/group-by-keys.js';
export { markImmutable } from './common/immutable.js';
export { flatMapInTurns, inTurns, takeTurns } from './common/async/in-turns.js';
export { isoTime, leavesOf, mapStrings } from './common/json.js';
export { memoizeWeakly } from './common/memoize-weakly.js';
export { bareName, quotedName } from './common/text/name-text.js';
export { atOnce, mapPausing, type Pausable } from './common/async/pausable.js';
export { holdsMask, holdsSecret, isSecretKey, redact, secretsIn } from './common/redact.js';
export { inBackground, sideBySide } from './common/async/side-by-side.js';
export { someOf } from './common/text/some-of.js';
export { didYouMean, nearest } from './common/text/suggest.js';
export { inZone, parseTypedTime } from './common/time/typed-time.js';
export { escapeVariables, fillVariables } from './common/variables.js';
export { readingYaml, yaml, type YamlFile } from './common/yaml.js';
