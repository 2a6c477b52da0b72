import { groupBy, uniq } from 'es-toolkit/array';
import { omit } from 'es-toolkit/object';
import { isEqual } from 'es-toolkit/predicate';
import type { Fields } from '../../../../index.js';
import {
  decodeSite,
  type Endpoint,
  intersection,
  IPV4,
  IPV6,
  isOutside,
  overlap,
  PRIVATE_ADDRESSES,
  type Ranges,
  sizeOf,
} from '../../model/index.js';
import { isBlocklist } from '../blocklist.js';
import type { End } from '../ends.js';
import { findEnd } from '../find-end.js';
import { type Part, partsOf, type Question } from '../parts.js';
import { maySeeRule } from '../words/rule-words.js';
import { maySee, type SiteView } from '../site/site-view.js';
import { allowAclRule, allowLegacyRule, allowPolicy, forwardPort } from './allow-rules.js';
import type { Blocked, Remedy } from './exception.js';
import { hotspotAllowance } from './hotspot-allowance.js';
import { lift } from './lifts.js';

/** More calls than this are a redesign, and no exception. */
const MAX_CALLS = 6;

/** A host with more stands for all of its network, because its own address is not known. */
const MAX_HOST_ADDRESSES = 16n;

const BLOCKLIST = 'Blocks of particular internet addresses stay.';
const TOO_WIDE = 'No small change allows all of this. Ask about one host or network, and a port.';
const GUESTS_KEPT_OUT =
  "Access points keep guests from these addresses. Ask about one host, or allow them with set_guest_portal's add_allowed_subnets and ask again.";

/** By the stage that blocks, where no tool can lift the block. */
const BY_HAND: Readonly<Record<string, string>> = {
  access_point: GUESTS_KEPT_OUT,
  switch: 'A switch setting blocks it. Ask about two single hosts, or change it in the UniFi app.',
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
  let [site, asking, parts] = [view, question, asked];
  for (;;) {
    const open = parts.filter((part) => isBlocked(part) && !whyKept(question, part));
    const [first] = Object.values(groupBy(open, placeOfBlock));
    if (!first) break;
    const blocklists = parts.filter(
      (part) => isBlocked(part) && whyKept(question, part) === BLOCKLIST,
    );
    const keepsBlocklist = blocklists.some((kept) =>
      first.some((part) => placeOfBlock(part) === placeOfBlock(kept)),
    );
    const remedy = remedyFor({ view: site, question, parts: first, keepsBlocklist }, applied);
    if (typeof remedy === 'string') return { to_allow_note: remedy };
    applied.push(remedy);
    if (applied.flatMap(({ calls }) => calls).length > MAX_CALLS)
      return { to_allow_note: TOO_WIDE };
    site = after(view, applied);
    // An end holds its client and its WLAN as they were.
    const again = ({ id }: End): End => findEnd(site, id);
    const ends = remedy.edit && { from: again(question.from), to: again(question.to) };
    asking = { ...asking, ...ends };
    parts = partsOf(site.model, asking);
  }
  const notes = [
    ...applied.flatMap(({ note }) => note ?? []),
    ...parts.filter(isBlocked).flatMap((part) => whyKept(question, part) ?? []),
    ...(parts.some(({ verdict }) => verdict === 'unknown')
      ? ['A rule that cannot be judged may still block it.']
      : []),
  ];
  return advice(inBothVersions(applied.flatMap((remedy) => remedy.calls)), notes, controller);
}

/** The call that gives guests on Wi-Fi what the firewall already allows them at these addresses. */
export function howToAllowGuests(stopped: Ranges, controller: string): Fields {
  const { calls = [], note = GUESTS_KEPT_OUT } = hotspotAllowance(stopped) ?? {};
  return advice(calls, [note], controller);
}

function advice(calls: Remedy['calls'], notes: readonly string[], controller: string): Fields {
  return {
    ...(calls.length > 0 && {
      to_allow: calls.map((call) => ({ ...call, arguments: { ...call.arguments, controller } })),
    }),
    ...(notes.length > 0 && { to_allow_note: uniq(notes).join(' ') }),
  };
}

function after(view: SiteView, applied: readonly Remedy[]): SiteView {
  const records = applied.reduce((held, { edit }) => edit?.(held) ?? held, view.records);
  const decoded = records === view.records ? view.model : decodeSite(records);
  return {
    ...view,
    records,
    model: applied.reduce((model, { apply }) => apply?.(model) ?? model, decoded),
  };
}

/** Two policies that differ only in their IP version are one. */
function inBothVersions(calls: Remedy['calls']): Remedy['calls'] {
  const rest = (call: (typeof calls)[number]): Fields =>
    omit(call.arguments, ['name', 'ip_version']);
  return calls.flatMap((call) => {
    const [first, twin] = calls.filter(
      (other) => other.arguments.ip_version && isEqual(rest(other), rest(call)),
    );
    if (!twin) return call;
    return call === first
      ? { ...call, arguments: { ...call.arguments, ip_version: 'IPV4_AND_IPV6' } }
      : [];
  });
}

/** Why a block is better left, although the question covers it. */
function whyKept({ from, to }: Question, part: Part): string | undefined {
  const { decidedBy, isIpv6, isDiverted } = part;
  if (isDiverted) return 'What NAT sends elsewhere needs a change to that rule.';
  if (decidedBy?.type === 'client') return undefined;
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
  // The rule of a reply comes turned, so that its flows describe the request too.
  const named = outer && decidedBy?.flows[outer];
  return named && isBlocklist(named, isIpv6) ? BLOCKLIST : undefined;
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
  asked: Omit<Blocked, 'part' | 'hop' | 'number'>,
  applied: readonly Remedy[],
): Remedy | string {
  const { view, parts } = asked;
  const [part] = parts;
  const hop = (part?.stopsReply ? part.reply : part?.request)?.at(-1);
  if (!part || !hop) return TOO_WIDE;
  const { rule, stage } = hop;
  const blocked: Blocked = { ...asked, part, hop, number: applied.length + 1 };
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
  if (needsForward) return forwardPort(blocked) ?? TOO_WIDE;

  // Where a traffic rule stands among the firewall's is not known, so no exception is sure to pass it.
  if (stage === 'firewall' && rule.type !== 'traffic_rule') {
    return (view.model.zones.length > 0 ? allowPolicy : allowLegacyRule)(blocked) ?? TOO_WIDE;
  }
  const takesException = stage === 'switch' && ['acl_rule', 'built_in'].includes(rule.type);
  return (
    (takesException ? allowAclRule(blocked) : undefined) ??
    lift(blocked) ??
    BY_HAND[stage] ??
    TOO_WIDE
  );
}
