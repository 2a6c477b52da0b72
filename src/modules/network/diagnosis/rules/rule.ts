import type { Fields } from '../../../../index.js';

export type Severity = 'critical' | 'warning' | 'info';
export type Source =
  | 'devices'
  | 'health'
  | 'wans'
  | 'clients'
  | 'alarms'
  | 'threats'
  | 'radios'
  | 'ports'
  | 'pools'
  | 'outages';

export interface NextCall {
  readonly tool: string;
  readonly args?: Fields;
}

export interface Finding {
  readonly severity: Severity;
  readonly subject: string;
  /** What the console said, apart from what is concluded from it. */
  readonly facts: readonly string[];
  readonly inferred: string;
  readonly next: readonly NextCall[];
}

/** Lists that serve only to name things. One that could not be read is missing. */
interface Names {
  readonly devices?: readonly Fields[];
  readonly connected?: readonly Fields[];
}

export interface Rule {
  readonly id: string;
  readonly source: Source;
  readonly confidence: 'high' | 'medium';
  /** What the rule cannot tell. */
  readonly limitation: string;
  readonly find: (rows: readonly Fields[], names: Names) => Finding[];
  /** The part of the rows that lacks what the rule needs, if any does. */
  readonly blindTo?: (rows: readonly Fields[]) => string | undefined;
}
