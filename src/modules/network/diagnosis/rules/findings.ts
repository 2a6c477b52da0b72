import { sortBy, uniq, uniqBy } from 'es-toolkit/array';
import type { Fields } from '../../../../index.js';
import { someOf } from '../../core/index.js';
import type { Finding, NextCall, Severity } from './rule.js';

const GRAVEST_FIRST: readonly Severity[] = ['critical', 'warning', 'info'];
const MAX_FACTS = 5;
const MAX_CALLS = 2;

export function gravestFirst<T extends Pick<Finding, 'severity'>>(findings: readonly T[]): T[] {
  return sortBy(findings, [({ severity }) => GRAVEST_FIRST.indexOf(severity)]);
}

/** One finding for many of a kind, so that a fault of every access point is told once. */
export function mergeFindings(findings: readonly Finding[]): Finding[] {
  const shown = gravestFirst(findings).slice(0, MAX_FACTS);
  const [first] = shown;
  if (!first) return [];
  const more = findings.length - shown.length;
  const calls = shown.flatMap(({ next }) => next);
  return [
    {
      severity: first.severity,
      subject: fewOf(uniq(findings.map(({ subject }) => subject))),
      facts: [...shown.flatMap(({ facts }) => facts), ...(more > 0 ? [`and ${more} more`] : [])],
      inferred: uniq(shown.map(({ inferred }) => inferred)).join(' '),
      next: uniqBy(calls, (call) => JSON.stringify(call)).slice(0, MAX_CALLS),
    },
  ];
}

/** A finding names few, so that the reply stays short. */
export function fewOf(names: readonly string[]): string {
  return someOf(names, 3);
}

/** A change that may help. It is only previewed, so that following a diagnosis alters nothing. */
export function preview(tool: string, args: Fields): NextCall {
  return { tool, args: { ...args, dry_run: true } };
}

export function onController(controller: string): (call: NextCall) => Fields {
  return ({ tool, args }) => ({ tool, args: { ...args, controller } });
}
