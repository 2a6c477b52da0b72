import { uniq } from 'es-toolkit/array';
import type { Step } from '../../../../index.js';
import type { Difference, SiteDifference } from '../../model/difference/difference.js';
import { intersection, type Ranges, TCP, TCP_AND_UDP } from '../../model/index.js';
import { entryOf } from '../impact/merge.js';
import type { Views } from '../impact/places.js';
import { sentenceFor } from '../impact/sentences.js';
import type { SiteView } from '../site/site-view.js';
import { changedMeaning, meaningOf, namesIn, withHostNames } from './names.js';
import type { Guardrail } from './parse-guardrails.js';
import { exceptionProblem, newViolationsOf, violationsOf } from './violations.js';

export interface GuardrailState {
  readonly name: string;
  readonly state: 'holds' | 'broken' | 'unknown';
  /** Unless it holds: an example flow, or what is wrong with a name. It respects `mayRead`. */
  readonly problem?: string;
  /** For each name that matches nothing or too much, why. For the operator: it names any record. */
  readonly badNames: readonly string[];
}

export function stateOf(guardrail: Guardrail, view: SiteView): GuardrailState {
  const { name, kind, except } = guardrail;
  const problems = [
    ...namesIn(guardrail).map((typed) => [typed, meaningOf(view, typed).problem]),
    ...except.flatMap(namesIn).map((typed) => [typed, exceptionProblem(view, typed)]),
  ].filter(([, problem]) => problem);
  const badNames = uniq(problems.flatMap(([, problem]) => problem ?? []));
  const [first] = violationsOf(guardrail, view);
  if (first) {
    const isSure = first.now?.verdict !== 'unknown';
    const verbs = { never: ['may reach', 'can reach'], always: ['may not reach', 'cannot reach'] };
    const problem = exampleOf(
      first,
      { before: view, after: view },
      verbs[kind][Number(isSure)] ?? '',
    );
    return { name, state: isSure ? 'broken' : 'unknown', problem, badNames };
  }
  if (problems.length === 0) return { name, state: 'holds', badNames };
  const problem = `'${problems[0]?.[0]}' does not match exactly one thing with an address.`;
  return { name, state: 'unknown', problem, badNames };
}

/** Says why a guardrail refuses a change. One that is broken already may stay so, but not get worse. */
export function breachOf(
  guardrail: Guardrail,
  views: Views,
  difference: SiteDifference,
  steps: readonly Step[],
): string | undefined {
  const { name, kind } = guardrail;
  const evasion = changedMeaning(guardrail, views.before, withHostNames(views.after, steps));
  if (evasion) return `Guardrail '${name}' forbids this change: ${evasion}.`;

  // Where hosts get new addresses, the flows before and after cannot all be paired.
  const unpaired = (): Difference | undefined => {
    const [now] = violationsOf(guardrail, views.after);
    const [was] = now ? violationsOf(guardrail, views.before) : [];
    const isSurer = was?.now?.verdict === 'unknown' && now?.now?.verdict !== 'unknown';
    return !was || isSurer ? now : undefined;
  };
  const first = newViolationsOf(guardrail, views, difference)[0] ?? unpaired();
  if (!first) return undefined;
  const isSure = first.now?.verdict !== 'unknown';
  const verbs = {
    never: ['might reach', 'could reach'],
    always: ['might not reach', 'could not reach'],
  };
  const example = exampleOf(first, views, verbs[kind][Number(isSure)] ?? '');
  const what = isSure ? 'break' : 'leave it unknown whether it keeps';
  return `This change would ${what} guardrail '${name}'. ${example}`;
}

/** One source, one target and one port of these connections. */
function exampleOf(found: Difference, views: Views, verb: string): string {
  const { flows, from, to } = found;
  const lowest = (set: Ranges): Ranges => set.slice(0, 1).map(([first]) => [first, first]);
  const [protocol = flows.protocol] = [TCP, TCP_AND_UDP]
    .map((each) => intersection(flows.protocol, each))
    .filter(({ length }) => length > 0);
  // Port 1 is open on no host, so a port that people know makes the better example.
  const usual = intersection(flows.destinationPort, [[443n, 443n]]);
  const destinationPort = usual.length > 0 ? usual : lowest(flows.destinationPort);
  const source = from.slice(0, 1);
  const one = {
    ...found,
    flows: { ...flows, protocol: lowest(protocol), destinationPort },
    from: source,
    to: (to.length > 1 ? to.filter(({ id }) => id !== source[0]?.id) : to).slice(0, 1),
  };
  const isUnknown = found.now?.verdict === 'unknown';
  return sentenceFor(
    views,
    entryOf(one, isUnknown ? 'may-open' : found.now ? 'opens' : 'closes'),
    verb,
  );
}
