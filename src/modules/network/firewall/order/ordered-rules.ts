import type { Fields, Step } from '../../../../index.js';
import type { Resource, Site } from '../../core/index.js';
import type { SiteRecords } from '../../model/index.js';

/** A place among the rules that a new one can stand between. */
export interface Place {
  /** Those rules in their order, disabled ones too. */
  readonly peers: readonly Fields[];
  /** How many of them come before it. */
  readonly at: number;
  /** It does the same anywhere from here to `at`. */
  readonly earliest: number;
}

/** A sort of rule whose first match wins: zone policies, legacy rules or ACL rules. */
export interface OrderedRules {
  readonly resource: Resource;
  /** Completes "Put it ahead with …". */
  readonly mover: string;
  /** The lists that decide the traffic of these rules, as the pending steps will leave them. */
  readonly records: (site: Site, rules: readonly Fields[]) => Promise<SiteRecords>;
  readonly peers: (site: Site, rule: Fields) => Promise<Fields[]>;
  /** The steps that make a rule at a place. `made` would make it wherever the console puts it. */
  readonly insert: (site: Site, made: Step, place: Place) => Promise<Step[]>;
  /** The fields that keep a block to new connections. Absent where rules have no states. */
  readonly newOnly?: Fields;
}
