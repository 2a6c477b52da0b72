import { firstMatch } from '../first-match.js';
import { ANY_FLOW, type Flows, split } from '../flows.js';
import { locate } from '../locate.js';
import { memoizeOn } from '../memoize-on.js';
import type { Outcome, Translation } from '../outcome.js';
import { overlap } from '../ranges.js';
import type { Endpoint, Rule, SiteModel } from '../site-model.js';

/** The same endpoint each time, since the rules that apply to it are kept under it. */
const targetAt = memoizeOn(locate);

/** What a redirect that is sure to match makes of these flows. Undefined for an exclusion. */
export function translate(site: SiteModel, rule: Rule, sent: Flows): Translation | undefined {
  if (!rule.sendsTo) return undefined;
  const { address, port = sent.destinationPort } = rule.sendsTo;
  const [to] = targetAt(site, address);
  return (
    to && { rule, sent, delivered: { ...sent, destination: address, destinationPort: port }, to }
  );
}

/** The part of a translation that delivers these flows. */
export function narrowed(translation: Translation, delivered: Flows): Translation {
  const { destination, destinationPort } = translation.sent;
  const sent = {
    ...delivered,
    destination,
    ...(translation.rule.sendsTo?.port && { destinationPort }),
  };
  return { ...translation, sent, delivered };
}

/** The translations by which these redirects take what `from` sends to hosts in `to`. */
export function waysIn(
  site: SiteModel,
  redirects: readonly Rule[],
  from: Endpoint,
  to: Endpoint,
): Translation[] {
  const leadsThere = ({ sendsTo }: Rule): boolean =>
    !!sendsTo && overlap(sendsTo.address, to.addresses);
  if (!redirects.some(leadsThere)) return [];
  return firstMatch(redirects, { ...ANY_FLOW, source: from.addresses }).flatMap(
    ({ rule, flows }) => (rule && leadsThere(rule) && translate(site, rule, flows)) || [],
  );
}

/** Divides an outcome by the translations that lead to it. */
export function withWaysIn(outcome: Outcome, ways: readonly Translation[]): Outcome[] {
  let pieces = [{ flows: outcome.flows, leading: [] as Translation[] }];
  for (const way of ways) {
    pieces = pieces.flatMap(({ flows, leading }) => {
      const { inside, outside } = split(flows, way.delivered);
      const rest = outside.map((each) => ({ flows: each, leading }));
      return inside ? [{ flows: inside, leading: [...leading, way] }, ...rest] : rest;
    });
  }
  return pieces.map(({ flows, leading }) => ({
    ...outcome,
    flows,
    ...(leading.length > 0 && { through: leading.map((way) => narrowed(way, flows)) }),
  }));
}
