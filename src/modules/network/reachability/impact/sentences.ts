import { groupBy, sortBy, uniq } from 'es-toolkit/array';
import { sumBy } from 'es-toolkit/math';
import { upperFirst } from 'es-toolkit/string';
import { quotedName } from '../../../../internal.js';
import type { Direction } from '../../model/difference/direction.js';
import { addressesAt, type Place } from '../../model/difference/places.js';
import {
  intersection,
  IPV6,
  isSingle,
  overlap,
  type Ranges,
  type Rule,
  sizeOf,
} from '../../model/index.js';
import { listToolOfRule } from '../site/site-lists.js';
import { maySee } from '../site/site-view.js';
import {
  describeAddresses,
  describeHosts,
  describeNumbers,
  describeServices,
  listed,
  type Service,
} from '../words/words.js';
import { type AccessEntry, hasAllSourcePorts, joinedServices } from './merge.js';
import { isHosts, type Views } from './places.js';

const MAX_SENTENCES = 8;
const MAX_NAMES = 5;
/** Only so many entries are put into words, since a wide change can have thousands. */
const MAX_WORDED = 40;
/** Starts a name that is only counted. */
const UNNAMED = '\0';

const MOST_OF_INTERNET = /^the internet except (.*)$/s;

const VERBS: Record<Direction, string> = {
  opens: 'can reach',
  closes: 'can no longer reach',
  'may-open': 'may now reach',
  'may-close': 'may no longer reach',
};

/** A sentence tells only what changes, so "except" must not be read as the state of those ports. */
const EXCEPTED_PORTS: Record<string, string> = {
  [VERBS.opens]: ' The excepted ports may be open too.',
  [VERBS.closes]: ' The excepted ports may be closed too.',
};

interface Sentence {
  readonly sources: readonly string[];
  readonly verb: string;
  readonly targets: readonly string[];
  readonly services: readonly Service[];
  readonly versions: readonly string[];
  readonly ending: string;
}

/** The entries in words, those from the internet and the widest first, and how many did not fit. */
export function sentencesOf(
  views: Views,
  entries: readonly AccessEntry[],
): { shown: string[]; leftOut: number } {
  const ranked = sortBy(entries, [
    ({ from }) => ['internet', 'hosts', 'network', 'gateway'].indexOf(from[0]?.kind ?? ''),
    ({ services }) => -sumBy(services, ({ destinationPort }) => Number(sizeOf(destinationPort))),
    ({ from, to }) => -from.length * to.length,
  ]);
  const worded = ranked.slice(0, MAX_WORDED).map((entry) => sentenceOf(views, entry));
  const joined = (['services', 'versions', 'targets', 'sources'] as const).reduce(joinedBy, worded);
  const shown = uniq(joined.map(asText));
  return {
    shown: shown.slice(0, MAX_SENTENCES),
    leftOut: Math.max(shown.length - MAX_SENTENCES, 0) + ranked.length - worded.length,
  };
}

/** One entry in words, with another verb. */
export function sentenceFor(views: Views, entry: AccessEntry, verb: string): string {
  return asText({ ...sentenceOf(views, entry), verb });
}

function sentenceOf(views: Views, entry: AccessEntry): Sentence {
  const { direction, from, to, source, destination, services, forward, doubt } = entry;
  const view = direction === 'closes' ? views.before : views.after;
  const hasIpv6 = (places: readonly Place[]): boolean =>
    places.some(({ before, after }) => overlap(addressesAt([...before, ...after]), IPV6));
  const isIpv6 = overlap(source, IPV6);
  const ports =
    forward &&
    `${isSingle(forward.outsidePorts) ? 'port' : 'ports'} ${describeNumbers(forward.outsidePorts)}`;
  const limits = [
    ports && `through outside ${ports}`,
    !hasAllSourcePorts(entry) &&
      `from source ${isSingle(entry.sourcePort) ? 'port' : 'ports'} ${describeNumbers(entry.sourcePort)}`,
    entry.isAtTimes && 'at scheduled times',
  ];
  return {
    sources: namesOf(views, from, source),
    verb: VERBS[direction],
    targets: forward
      ? [describeHosts(view, { ...forward.to, addresses: destination })]
      : namesOf(views, to, destination, from),
    services,
    // Where only IPv4 is in use, it goes without saying.
    versions: isIpv6 ? ['IPv6'] : hasIpv6(from) && hasIpv6(to) ? ['IPv4'] : ['IPv4', 'IPv6'],
    ending:
      limits.map((limit) => (limit ? `, ${limit}` : '')).join('') +
      (doubt ? `: ${reasonOf(views, doubt)}` : ''),
  };
}

function reasonOf({ after }: Views, rule: Rule): string {
  const listTool = listToolOfRule(rule);
  if (!maySee(after, listTool))
    return `that depends on a record that the requester may not list (${listTool})`;
  return `that depends on ${quotedName(rule.name)}, as ${rule.doubt}`;
}

function namesOf(
  views: Views,
  places: readonly Place[],
  addresses: Ranges,
  senders: readonly Place[] = [],
): string[] {
  if (places[0]?.kind === 'gateway') {
    // It has an address in each network. Only the sender's own is plainly "the gateway".
    const own = new Set(senders.map(({ id }) => id.replace(/^\w+/, 'gateway')));
    const isPlain =
      senders[0]?.kind === 'hosts' || senders.length === 0 || places.some(({ id }) => own.has(id));
    const inside =
      places.length > 2 ? 'its inside addresses' : describeAddresses(views.after, addresses);
    return [isPlain ? 'the gateway' : `the gateway at ${inside}`];
  }
  const names = places.slice(0, MAX_NAMES).map((place) => {
    if (isHosts(place)) {
      const isOwn = place.sort === 'ssid' && senders.length === 1 && senders[0]?.id === place.id;
      return isOwn ? 'other clients on the same Wi-Fi' : place.label;
    }
    const side = overlap(addressesAt(place.after), addresses) ? 'after' : 'before';
    const here = intersection(addressesAt(place[side]), addresses);
    return describeHosts(views[side], { ...place[side][0], addresses: here });
  });
  // The rest are only counted, so their ids will do.
  return [...names, ...places.slice(MAX_NAMES).map(({ id }) => `${UNNAMED}${id}`)];
}

function joinedBy(
  sentences: readonly Sentence[],
  part: 'services' | 'versions' | 'targets' | 'sources',
): Sentence[] {
  const keyOf = (sentence: Sentence): string =>
    JSON.stringify({
      ...sentence,
      services: describeServices(sentence.services),
      versions: sentence.versions.toSorted(),
      [part]: null,
    });
  const joined = (alike: Sentence[]): unknown =>
    part === 'services'
      ? joinedServices(alike.flatMap(({ services }) => services))
      : uniq(alike.flatMap((each) => each[part]));
  return Object.values(groupBy(sentences, keyOf)).flatMap(([first, ...rest]) =>
    first ? { ...first, [part]: joined([first, ...rest]) } : [],
  );
}

function asText({ sources, verb, targets, services, versions, ending }: Sentence): string {
  const isMutual = sources.length > 1 && sources.join() === targets.join();
  const version = versions.length === 1 ? ` over ${versions.join()}` : '';
  const subject = nameList(sources).replace(/^(the|an?|another) /, upperFirst);
  // A list of blocked scanners would otherwise bury the point of every sentence.
  const spared = [...sources, ...targets].flatMap((name) => MOST_OF_INTERNET.exec(name)?.[1] ?? []);
  const note =
    spared.length > 0
      ? ` This leaves out ${listed(uniq(spared))}, which a rule treats separately.`
      : '';
  const ports = describeServices(services);
  const caveat = / ports (except|but) /.test(ports) ? (EXCEPTED_PORTS[verb] ?? '') : '';
  return `${subject} ${verb} ${isMutual ? 'each other' : nameList(targets)} on ${ports}${version}${ending}.${caveat}${note}`;
}

function nameList(names: readonly string[]): string {
  const isTold = (name: string): boolean =>
    !(name.startsWith('the gateway at ') && names.includes('the gateway'));
  const all = uniq(
    names.filter(isTold).map((name) => name.replace(MOST_OF_INTERNET, 'the internet')),
  );
  const named = all
    .filter((name) => !name.startsWith(UNNAMED))
    .toSorted((one, other) => Number(other === 'the internet') - Number(one === 'the internet'))
    .slice(0, MAX_NAMES);
  return listed([
    ...named,
    ...(all.length > named.length ? [`${all.length - named.length} more`] : []),
  ]);
}
