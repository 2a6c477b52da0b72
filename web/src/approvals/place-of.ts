import type { ChangeDetail } from '../api/types';
import { countOf } from '../format';

/** The controller, or how many sites a rollout goes to. */
export function placeOf({ controller, sites = [] }: ChangeDetail): string {
  return sites.length > 1 ? countOf(sites.length, 'site') : controller;
}
