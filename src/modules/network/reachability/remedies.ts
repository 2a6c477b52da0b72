import { groupBy, uniq } from 'es-toolkit/array';
import { mapValues } from 'es-toolkit/object';
import type { Fields } from '../../../index.js';
import {
  addressesOf,
  type Endpoint,
  intersection,
  IPV4,
  IPV6,
  isOutside,
  reversed,
  overlap,
  PRIVATE_ADDRESSES,
  type Rule,
  type SiteModel,
} from '../model/index.js';
import {
  aclException,
  type Blocked,
  legacyException,
  policyException,
  portForward,
  type Remedy,
} from './exceptions.js';
import type { End } from './ends.js';
import { type Part, partsOf, type Question } from './parts.js';
import { maySeeRule } from './rule-words.js';
import { maySee, type SiteView } from './site-view.js';
import { sizeOf } from './words.js';

/** More calls than this are a redesign, and no exception. */
const MAX_CALLS = 6;

/** A host with more stands for all of its network, because its own address is not known. */
const MAX_HOST_ADDRESSES = 16n;

const TOO_WIDE = 'No small change allows all of this. Ask about one host or network, and a port.';

/** For each type of record that takes no exception, the call that lifts its block. */
const LIFTS: Readonly<Record<string, (rule: Rule) => Remedy['calls'][number]>> = {
  client: ({ id }) => ({ tool: 'unblock_client', arguments: { mac: id } }),
  traffic_rule: ({ id }) => ({
    tool: 'toggle_traffic_rule',
    arguments: { rule_id: id, enabled: false },
  }),
};

/**
 * The calls that would let the blocked connections through. One block can hide the next, as the
 * request's hides the reply's, so each remedy is tried on the model before the next is chosen.
 */
export function howToAllow(
  view: SiteView,
  question: Question,
  asked: readonly Part[],
  controller: string,
): Fields {
  const applied: Remedy[] = [];
  const isBlocked = ({ verdict }: Part): boolean => verdict === 'blocked';
  let { model } = view;
  let parts = asked;
  for (;;) {
    const [first] = Object.values(
      groupBy(
        parts.filter((part) => isBlocked(part) && !whyKept(question, part)),
        placeOfBlock,
      ),
    );
    if (!first) break;
    const remedy = remedyFor({ ...view, model }, question, first, applied);
    if (typeof remedy === 'string') return { to_allow_note: remedy };
    applied.push(remedy);
    if (applied.length > MAX_CALLS) return { to_allow_note: TOO_WIDE };
    model = remedy.apply(model);
    parts = partsOf(model, question);
  }
  const notes = [
    ...applied.flatMap(({ note }) => note ?? []),
    ...parts.filter(isBlocked).flatMap((part) => whyKept(question, part) ?? []),
    ...(parts.some(({ verdict }) => verdict === 'unknown')
      ? ['A rule that cannot be judged may still block it.']
      : []),
  ];
  const calls = applied.flatMap((remedy) => remedy.calls);
  return {
    ...(calls.length > 0 && {
      to_allow: calls.map((call) => ({ ...call, arguments: { ...call.arguments, controller } })),
    }),
    ...(notes.length > 0 && { to_allow_note: uniq(notes).join(' ') }),
  };
}

/** Why a block is better left, although the question covers it. */
function whyKept({ from, to }: Question, part: Part): string | undefined {
  const { decidedBy, stopsReply, isIpv6, isDiverted } = part;
  if (isDiverted) return 'What NAT sends elsewhere needs a change to that rule.';
  const isUnplaced = ({ kind }: End, { addresses }: Endpoint): boolean =>
    (kind === 'client' || kind === 'device') &&
    sizeOf(intersection(addresses, isIpv6 ? IPV6 : IPV4)) > MAX_HOST_ADDRESSES;
  if (isUnplaced(from, part.from) || isUnplaced(to, part.to)) {
    return isIpv6
      ? "IPv6 stays blocked, since the host's IPv6 address is not known."
      : 'First give the client an address with create_static_dhcp_lease, so that a rule can name it.';
  }
  const outer =
    from.kind === 'internet' ? 'source' : to.kind === 'internet' ? 'destination' : undefined;
  const named =
    outer && decidedBy && (stopsReply ? reversed(decidedBy.flows) : decidedBy.flows)[outer];
  const isBlocklist =
    named &&
    sizeOf(intersection(named, isIpv6 ? IPV6 : IPV4)) <
      sizeOf(isIpv6 ? addressesOf('2000::/4') : addressesOf('0.0.0.0/1'));
  return isBlocklist ? 'Blocks of particular internet addresses stay.' : undefined;
}

/** Parts that one exception can cover have the same. */
function placeOfBlock({ request, reply, stopsReply, isIpv6, from, to, redirect }: Part): string {
  const hop = (stopsReply ? reply : request).at(-1);
  const ends = [from, redirect?.to ?? to].map(({ network, isGateway }) =>
    isGateway ? 'gateway' : network?.id,
  );
  return JSON.stringify([hop?.stage, hop?.name, stopsReply, isIpv6, ends]);
}

/** A text says why there is none. */
function remedyFor(
  view: SiteView,
  question: Question,
  parts: readonly Part[],
  applied: readonly Remedy[],
): Remedy | string {
  const [part] = parts;
  const hop = (part?.stopsReply ? part.reply : part?.request)?.at(-1);
  if (!part || !hop) return TOO_WIDE;
  const { rule, stage } = hop;
  const blocked: Blocked = { view, question, parts, part, hop, number: applied.length + 1 };
  if (
    !maySeeRule(view, rule) ||
    (view.model.zones.length > 0 && !maySee(view, 'list_firewall_zones'))
  ) {
    return 'The call that would allow it names records that this client may not list.';
  }
  const needsForward =
    isOutside(part.from) &&
    !!part.to.network &&
    !part.through &&
    !part.redirect &&
    overlap(part.flows.destination, PRIVATE_ADDRESSES) &&
    !applied.some(({ calls }) => calls[0]?.tool === 'create_port_forward');
  if (needsForward) return portForward(blocked) ?? TOO_WIDE;

  const lift = LIFTS[rule.type];
  if (lift) return { calls: [lift(rule)], apply: (model) => without(model, rule) };
  if (stage === 'firewall') {
    return view.model.zones.length > 0 ? policyException(blocked) : legacyException(blocked);
  }
  return rule.type === 'acl_rule'
    ? aclException(blocked)
    : 'No tool lifts this block. Change it in the UniFi app.';
}

function without(model: SiteModel, { type, id }: Rule): SiteModel {
  const isOther = (rule: Partial<Rule>): boolean => rule.type !== type || rule.id !== id;
  return mapValues(model, (list) =>
    Array.isArray(list) ? list.filter(isOther) : list,
  ) as SiteModel;
}
