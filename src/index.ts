// The plugin API, as docs/plugins.md shows it. The built-in modules also use internal.ts.

export { Arg } from './tools/args/arg.decorators.js';
export { ControllerArgs, ListArgs, WriteArgs } from './tools/args/base-args.js';
export { CommonFields, type FieldTypes } from './tools/args/common-fields.js';
export { findRecord } from './tools/find-record.js';
export { Picture } from './tools/exit/picture.js';
export { ModuleTag, Tool, type ToolCall } from './tools/catalogue/tool.decorator.js';
export {
  type TimelineEvent,
  type TimelineEvents,
  type TimelineQuery,
  TimelineSource,
} from './tools/timeline/timeline-source.js';

export type { Change, Impact, Reference, Step, StepOutcome, StepTarget } from './changes/change.js';
export type { Fingerprint } from './changes/plan/fingerprint.js';
export { type StepHandler, StepKind, type WriteReceipt } from './changes/step-kind.js';
export { commandStep, createStep, deleteStep, invert, updateStep } from './changes/steps.js';

export { provideResources } from './resources/provide-resources.js';
export {
  createRecordStep,
  deleteRecordStep,
  type StepOptions,
  updateRecordStep,
} from './resources/record-steps.js';
export type { Collection, Resource } from './resources/resource.js';

export { ConsoleError, Consoles, pathSegment, recordPath } from './unifi/console.js';
export type { ConsoleReader, ConsoleWriter, RequestOptions } from './unifi/console.js';
export type { ControllerInfo } from './unifi/console.js';
export type { Coverage, EventFilter, EventUpdate } from './unifi/event-buffer.js';
export { EventFeed, type EventSocket } from './unifi/event-feed.js';

export { provideSettings, Setting } from './config/module-settings.js';

export { parseDuration } from './common/time/duration.js';
export { ToolError } from './common/errors.js';
export {
  type Fields,
  fieldsIn,
  flagOf,
  isFields,
  itemsIn,
  numberOf,
  recordsIn,
  textOf,
  textOrNull,
  valueAt,
} from './common/json.js';
export { parseMac } from './common/mac.js';
export { Readiness } from './common/readiness.js';
export { Revealed } from './common/redact.js';
export { parseYaml } from './common/yaml.js';
export type { Projection } from './changes/planned-state/projection.js';
export { TimeZones } from './unifi/time-zones.js';
export { provideEverydayTools } from './tools/catalogue/everyday-tools.js';
export { type Prompt, providePrompts } from './tools/prompts/prompt.js';
export { type Collectable, type NewSecret, NOT_YET_DRAWN } from './changes/collect/new-secret.js';
export { Period, periodOf } from './tools/args/period.js';
export {
  epochTime,
  type FieldWording,
  type FindRecord,
  type Wording,
  Wordings,
} from './changes/show/words/wording.js';
export { quoted } from './common/text/name-text.js';
export type { RowNeeds } from './tools/exit/row-needs.js';
export { Glossaries, type Glossary, type NameSource } from './tools/exit/glossary.js';
export { RowRange } from './tools/exit/rows.js';
export { Excerpt } from './tools/exit/excerpt.js';
