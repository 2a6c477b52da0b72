import { difference } from 'es-toolkit/array';
import type { ChangedFlows } from './outcomes.js';
import type { Outcome } from '../outcome.js';
import type { Rule } from '../site-model.js';

export type Direction = 'opens' | 'closes' | 'may-open' | 'may-close';

/** Undefined for connections that come or go with their hosts, and are blocked while they exist. */
export function directionOf({ was, now, steady }: ChangedFlows): Direction | undefined {
  const [before, after] = [was?.verdict ?? 'blocked', now?.verdict ?? 'blocked'];
  if (after === 'allowed') return 'opens';
  if (after === 'blocked') return before === 'blocked' ? undefined : 'closes';
  if (before !== 'unknown') return before === 'blocked' ? 'may-open' : 'may-close';
  // An unchanged rule comes into doubt, or out of it, when the sure rule behind it has turned round.
  const isLooser =
    doubtsOnlyIn(now, was).some(({ id, action }) => action === 'allow' || steady?.has(id)) ||
    doubtsOnlyIn(was, now).some(({ id, action }) => action === 'block' || steady?.has(id));
  return isLooser ? 'may-open' : 'may-close';
}

export function isOpening(direction?: Direction): boolean {
  return direction === 'opens' || direction === 'may-open';
}

/** The rule that leaves these connections unknown, a new one first. */
export function doubtOf({ was, now }: ChangedFlows): Rule | undefined {
  return doubtsOnlyIn(now, was)[0] ?? now?.doubts[0];
}

/** The rules in doubt for `one` that are not for `other`, or that match less there. */
function doubtsOnlyIn(one?: Outcome, other?: Outcome): Rule[] {
  const isShared = (own: Rule): boolean =>
    !!other?.doubts.some(
      (rule) => rule.id === own.id && rule.action === own.action && !matchesMore(own, rule),
    );
  return (one?.doubts ?? []).filter((rule) => !isShared(rule));
}

function matchesMore({ undecided: own = [] }: Rule, { undecided: other = [] }: Rule): boolean {
  const isSpared = (entry: string): boolean => entry.startsWith('!');
  return !difference(own, other).every(isSpared) || difference(other, own).some(isSpared);
}
