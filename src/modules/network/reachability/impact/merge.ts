import { groupBy, uniq } from 'es-toolkit/array';
import { type Pausable } from '../../../../internal.js';
import { type Direction, directionOf, doubtOf } from '../../model/difference/direction.js';
import type { Place } from '../../model/difference/places.js';
import type { Difference } from '../../model/difference/difference.js';
import {
  EPHEMERAL_PORTS,
  includes,
  type Ranges,
  rangesKey,
  type Rule,
  type Translation,
  union,
} from '../../model/index.js';
import type { Service } from '../words/words.js';

/** Differences that one sentence can tell. */
export interface AccessEntry {
  readonly direction: Direction;
  readonly from: readonly Place[];
  readonly to: readonly Place[];
  readonly source: Ranges;
  readonly destination: Ranges;
  readonly sourcePort: Ranges;
  /** As they arrive, for a forward. */
  readonly services: readonly Service[];
  readonly forward?: { readonly to: Translation['to']; readonly outsidePorts: Ranges };
  readonly doubt?: Rule;
  readonly isAtTimes: boolean;
}

/** Joins the differences that agree in all but one respect. Nothing is added or lost. */
export function* mergeDifferences(differences: readonly Difference[]): Pausable<AccessEntry[]> {
  const respects = ['sourcePort', 'services', 'destination', 'source', 'services'] as const;
  let entries = differences.flatMap(entriesOf);
  for (const respect of respects) {
    yield;
    entries = joinedBy(entries, respect);
  }
  return entries;
}

export function hasAllSourcePorts({ sourcePort }: AccessEntry): boolean {
  return includes(sourcePort, EPHEMERAL_PORTS);
}

function entriesOf(difference: Difference): AccessEntry[] {
  const { to, was, now } = difference;
  const direction = directionOf(difference);
  // What a forward lets in is told once, with its outside port.
  const isForwarded =
    (direction === 'closes' ? was : now)?.through && to.some(({ kind }) => kind !== 'hosts');
  return direction && !isForwarded ? [entryOf(difference, direction)] : [];
}

export function entryOf(difference: Difference, direction: Direction): AccessEntry {
  const { flows, from, to, was, now, isAtTimes } = difference;
  const { protocol, destinationPort, source, destination, sourcePort } = flows;
  const doubt = direction.startsWith('may') ? doubtOf(difference) : undefined;
  const entry = { direction, from, to, source, destination, sourcePort, doubt, isAtTimes };
  const redirect = (direction === 'closes' ? was : now)?.redirect;
  if (!redirect) return { ...entry, services: [{ protocol, destinationPort }] };
  return {
    ...entry,
    destination: redirect.delivered.destination,
    services: [{ protocol, destinationPort: redirect.rule.sendsTo?.port ?? destinationPort }],
    forward: { to: redirect.to, outsidePorts: destinationPort },
  };
}

type Respect = 'sourcePort' | 'services' | 'destination' | 'source';

function joinedBy(entries: readonly AccessEntry[], respect: Respect): AccessEntry[] {
  // SSIDs, ports and clients share their addresses with their network, so they go by id.
  const hostsIn = (places: readonly Place[]): string =>
    places.flatMap(({ kind, id }) => (kind === 'hosts' ? id : [])).join();
  const keyOf = (entry: AccessEntry): string => {
    const { direction, from, to, source, destination, sourcePort, services, forward, doubt } =
      entry;
    const parts = {
      source: rangesKey(source),
      destination: rangesKey(destination),
      sourcePort: rangesKey(sourcePort),
      services: servicesKey(services),
      [respect]: '',
    };
    const ends = [from[0]?.kind, hostsIn(from), to[0]?.kind, hostsIn(to)];
    const way = forward && [destination, forward.outsidePorts];
    return [direction, entry.isAtTimes, doubt?.id, way, ...ends, ...Object.values(parts)].join(' ');
  };
  return Object.values(groupBy(entries, keyOf)).flatMap((alike): AccessEntry[] => {
    const [first] = alike;
    if (!first || alike.length === 1) return alike;
    const [from, to] = [
      uniq(alike.flatMap((each) => each.from)),
      uniq(alike.flatMap((each) => each.to)),
    ];
    const joined =
      respect === 'services'
        ? joinedServices(alike.flatMap(({ services }) => services))
        : union(alike.map((each) => each[respect]));
    return [{ ...first, from, to, [respect]: joined }];
  });
}

export function joinedServices(services: readonly Service[]): Service[] {
  const by = (all: readonly Service[], same: keyof Service, other: keyof Service): Service[] =>
    Object.values(groupBy(all, (each) => each[same].join())).flatMap(([first, ...rest]) =>
      first ? { ...first, [other]: union([first, ...rest].map((each) => each[other])) } : [],
    );
  return by(by(services, 'protocol', 'destinationPort'), 'destinationPort', 'protocol');
}

export function servicesKey(services: readonly Service[]): string {
  return services
    .map(({ protocol, destinationPort }) => `${rangesKey(protocol)}:${rangesKey(destinationPort)}`)
    .sort()
    .join(';');
}
