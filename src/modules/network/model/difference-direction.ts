import type { ChangedFlows } from './difference-outcomes.js';
import type { Outcome } from './outcome.js';
import type { Rule } from './site-model.js';

export type Direction = 'opens' | 'closes' | 'may-open' | 'may-close';

/** Undefined for connections that come or go with their hosts, and are blocked while they exist. */
export function directionOf({ was, now }: ChangedFlows): Direction | undefined {
  const [before, after] = [was?.verdict ?? 'blocked', now?.verdict ?? 'blocked'];
  if (after === 'allowed') return 'opens';
  if (after === 'blocked') return before === 'blocked' ? undefined : 'closes';
  if (before !== 'unknown') return before === 'blocked' ? 'may-open' : 'may-close';
  const isLooser =
    doubtsOnlyIn(now, was).some(({ action }) => action === 'allow') ||
    doubtsOnlyIn(was, now).some(({ action }) => action === 'block');
  return isLooser ? 'may-open' : 'may-close';
}

export function isOpening(direction?: Direction): boolean {
  return direction === 'opens' || direction === 'may-open';
}

/** The rule that leaves these connections unknown, a new one first. */
export function doubtOf({ was, now }: ChangedFlows): Rule | undefined {
  return doubtsOnlyIn(now, was)[0] ?? now?.doubts[0];
}

function doubtsOnlyIn(one?: Outcome, other?: Outcome): Rule[] {
  const isShared = ({ id, action }: Rule): boolean =>
    !!other?.doubts.some((rule) => rule.id === id && rule.action === action);
  return (one?.doubts ?? []).filter((rule) => !isShared(rule));
}
