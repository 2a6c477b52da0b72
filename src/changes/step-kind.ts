import { DiscoveryService } from '@nestjs/core';
import type { Fields } from '../common/json.js';
import type { ConsoleReader, ConsoleWriter } from '../unifi/console.js';
import type { Impact, Step } from './change.js';
import type { Fingerprint } from './plan/fingerprint.js';
import type { Projection } from './planned-state/projection.js';

export interface WriteReceipt {
  /** The id of the record that a create made. */
  readonly id?: string;
  /** Passed on to `Change.result`. */
  readonly reply?: unknown;
}

/** Carries out one kind of step. Verifying, rolling back and undoing are done for it. */
export interface StepHandler {
  /** The record as it is now, or null if there is none. Never called for a command. */
  read(step: Step, unifi: ConsoleReader): Promise<Fields | null>;
  /** Sends one request. What takes several is several steps, so that each is journaled. */
  write(step: Step, unifi: ConsoleWriter): Promise<WriteReceipt | void>;
  /** Runs for each preview and before each write, undos too. Throws to refuse the step. */
  assess?(step: Step, unifi: ConsoleReader, allSteps: readonly Step[]): Promise<Impact>;
  /**
   * The ids of records that look like this create's. They show whether a create landed when its
   * reply was lost, and prevent duplicates.
   */
  lookalikes?(step: Step, unifi: ConsoleReader): Promise<string[]>;
  /** The part of a record that is settings. Give it if `read` shows values that move by themselves. */
  settings?(step: Step, record: Fields): Fields;
  /** Other records that give the step its meaning. A preview lapses if one of them changes. */
  related?(step: Step, unifi: ConsoleReader): Promise<Fingerprint[]>;
  /** How reads will show the step, so that the later calls of `apply_changes` can build on it. */
  project?(step: Step, unifi: ConsoleReader): Promise<Projection[]>;
  /** For a step with `takesUpToMs`: says what has yet to happen, or undefined once it has. */
  missingEffect?(step: Step, unifi: ConsoleReader): Promise<string | undefined>;
  /** Starts the reads that `write` will need, so that they share a round trip with the plan's. */
  readAhead?(step: Step, unifi: ConsoleReader): Promise<unknown>;
  /** What sentences call the step's record. Defaults to its `type`, spelt as words. */
  nounOf?(step: Step): string | undefined;
  /** Replaces `invert(step)` where undoing takes more, such as repairing references. */
  inverse?(step: Step, unifi: ConsoleReader): Promise<Step[]>;
}

/** Marks a provider as the `StepHandler` of the steps with this `kind`. Stored changes name it. */
export const StepKind = DiscoveryService.createDecorator<string>();
