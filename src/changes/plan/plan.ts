import type { Caller } from '../../auth/caller.js';
import type { Fields } from '../../common/json.js';
import type { IdChange } from '../apply/id-map.js';
import type { Step } from '../change.js';
import type { Ending } from '../ending/ending.js';
import type { ConsoleIdentity } from '../identity/console-identity.js';
import type { StepWords } from '../show/words/step-words.js';
import type { Consequences } from './consequences.js';
import type { Fingerprint } from './fingerprint.js';

/** What a caller asked for: all it takes to plan the change, now or again later. */
export interface Intent {
  readonly caller: Caller;
  readonly tool: string;
  /**
   * The tool that scope is judged by. For an undo it is the tool of the first change in the chain. A
   * change of several calls has all their tools here: read it with `ToolSource.origins`.
   */
  readonly originTool: string;
  readonly controller: string;
  readonly args: Fields;
  readonly requestedAt: string;
  /** The id of the change that this one undoes. */
  readonly undoes?: string;
  /** That change was an undo too, so this one may do again what the origin tool did. */
  readonly redoes?: boolean;
  /** The id of the change whose end this one moves or cancels. Its steps are judged, not sent. */
  readonly keeps?: string;
  /** The name of the stage that this is, of a change that has stages. */
  readonly stage?: string;
}

/** A validated change, ready to be shown, held or applied. It is plain data. */
export interface Plan {
  readonly intent: Intent;
  /** The console and site that it was made for. */
  readonly identity: ConsoleIdentity;
  /** The same as a person knows them, by host and site name. */
  readonly console: string;
  readonly summary: string;
  readonly steps: readonly Step[];
  /** A step that fails neither stops nor reverses the others. */
  readonly independent?: boolean;
  /** Each step as a person reads it. Apart from the steps, so that no comparison sees it. */
  readonly words?: readonly StepWords[];
  readonly consequences: Consequences;
  /** When it is to be undone by itself. */
  readonly ending?: Ending;
  /** The records that it rests on. Only a plan that is shown before it runs needs them. */
  readonly fingerprints?: readonly Fingerprint[];
  /** In an undo: the records that an earlier attempt made again before it was cut short. */
  readonly idChanges?: readonly IdChange[];
  /** In the undo of an interrupted change, which may still be running: its landed steps' positions. */
  readonly knownLanded?: readonly number[];
  /** A rollout has no steps, but a plan for each site or stage, in the order in which they run. */
  readonly parts?: readonly Plan[];
  /** In a part of a rollout: why it could not be planned. It has no steps, and counts as failed. */
  readonly refusal?: string;
}

/** A plan as the journal gives it back. Entries of the first format have no fingerprints. */
export type StoredPlan = Pick<
  Plan,
  'intent' | 'steps' | 'consequences' | 'fingerprints' | 'ending'
>;
