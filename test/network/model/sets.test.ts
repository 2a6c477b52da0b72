import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { builtIn } from '../../../src/modules/network/model/stages/built-in-rules.js';
import { firstMatch } from '../../../src/modules/network/model/first-match.js';
import { ANY_FLOW, split } from '../../../src/modules/network/model/flows.js';
import {
  difference,
  intersection,
  overlap,
  range,
  union,
} from '../../../src/modules/network/model/ranges.js';
import { ask, ips, lan, nets, policy, ports, siteWith, states, zone } from './support.js';

const seeded = { seed: 15, numRuns: 150 };
const upTo = (count: number) => Array.from({ length: count }, (_, value) => value);
const has = (set, value) => set.some(([first, last]) => first <= value && value <= last);

describe('sets of numbers', () => {
  const spans = fc.array(fc.tuple(fc.nat(30), fc.nat(6)), { maxLength: 6 });
  const setOf = (list) => union(list.map(([first, more]) => range(first, first + more)));
  const holds = (list, value) => list.some(([first, more]) => has([[first, first + more]], value));

  /** The one way to write the numbers that pass a test. */
  function runsOf(test: (value: number) => boolean) {
    const starts = upTo(40).filter((value) => test(value) && !test(value - 1));
    const ends = upTo(40).filter((value) => test(value) && !test(value + 1));
    return starts.map((start, place) => [BigInt(start), BigInt(ends[place]!)]);
  }

  it('join, intersect and subtract as their members do', () => {
    fc.assert(
      fc.property(spans, spans, (a, b) => {
        const [one, other] = [setOf(a), setOf(b)];
        const shared = runsOf((value) => holds(a, value) && holds(b, value));
        expect(union([one, other])).toEqual(runsOf((value) => holds([...a, ...b], value)));
        expect(intersection(one, other)).toEqual(shared);
        expect(overlap(one, other)).toBe(shared.length > 0);
        expect(difference(one, other)).toEqual(runsOf((n) => holds(a, n) && !holds(b, n)));
      }),
      { ...seeded, numRuns: 500 },
    );
  });
});

describe('sets of flows', () => {
  const FIELDS = ['protocol', 'source', 'sourcePort', 'destination', 'destinationPort'];
  const values = fc
    .oneof(fc.constant(upTo(3)), fc.subarray(upTo(3), { minLength: 1 }))
    .map((list) => union(list.map((value) => range(value))));
  const flows: any = fc.record(Object.fromEntries(FIELDS.map((field) => [field, values])));
  const packets = upTo(3 ** 5).map((n) => FIELDS.map((_, at) => Math.floor(n / 3 ** at) % 3));
  const holds = (set, packet) => FIELDS.every((field, at) => has(set[field], packet[at]));

  it('split into what another holds and the rest, with no flow lost or doubled', () => {
    fc.assert(
      fc.property(flows, flows, (one: any, other: any) => {
        const { inside, outside } = split(one, other);
        const found = packets.map((packet) => [
          !!inside && holds(inside, packet),
          outside.filter((piece) => holds(piece, packet)).length,
        ]);
        expect(found).toEqual(
          packets.map((packet) => [
            holds(one, packet) && holds(other, packet),
            Number(holds(one, packet) && !holds(other, packet)),
          ]),
        );
      }),
      seeded,
    );
  });

  it('meet the rule that each of their packets meets first', () => {
    const action = fc.constantFrom('allow' as const, 'block' as const);
    const doubt = fc.constantFrom(undefined, undefined, 'it has a schedule');
    const lists = fc.array(fc.record({ flows, action, doubt }), { maxLength: 8, size: 'max' });
    fc.assert(
      fc.property(lists, flows, (list: any[], asked: any) => {
        const rules = list.map((fields, place) => builtIn(`${place}`, fields.action, fields));
        const matches = firstMatch(rules, asked);
        const found = packets.map((packet) =>
          matches
            .filter((match) => holds(match.flows, packet))
            .map(({ rule, doubts }) => [rule?.name, doubts.map(({ name }) => name)]),
        );
        const walk = (packet) => {
          const maybe: any[] = [];
          const opposing = (chosen) =>
            maybe.filter((rule) => rule.action !== chosen).map(({ name }) => name);
          for (const rule of rules.filter((each) => holds(each.flows, packet))) {
            if (!rule.doubt) return [rule.name, opposing(rule.action)];
            maybe.push(rule);
          }
          return [undefined, opposing('allow')];
        };
        expect(found).toEqual(
          packets.map((packet) => (holds(asked, packet) ? [walk(packet)] : [])),
        );
      }),
      seeded,
    );
  });
});

describe('a long list of rules', () => {
  it('gives each flow to the rule that a walk down the list finds', () => {
    const span = fc.tuple(fc.nat(39), fc.nat(3)).map(([first, more]) => range(first, first + more));
    const field = fc.oneof({ weight: 6, arbitrary: span }, fc.constant(range(0, 50)));
    const rule = fc.record({
      destinationPort: field,
      destination: field,
      action: fc.constantFrom('allow' as const, 'block' as const),
      doubt: fc.constantFrom(undefined, undefined, undefined, 'it has a schedule'),
    });
    const all = { ...ANY_FLOW, destinationPort: range(0, 39), destination: range(0, 39) };
    fc.assert(
      fc.property(fc.array(rule, { minLength: 60, maxLength: 120 }), (list) => {
        const rules = list.map(({ action, doubt, ...flows }, place) =>
          builtIn(`${place}`, action, { doubt, flows: { ...all, ...flows } }),
        );
        const found = upTo(1600).map((): string[] => []);
        for (const { flows, rule: first, doubts } of firstMatch(rules, all)) {
          const names = [...doubts, first].map((each) => each?.name).join();
          for (const port of upTo(40).filter((each) => has(flows.destinationPort, each))) {
            for (const host of upTo(40))
              if (has(flows.destination, host)) found[port * 40 + host]!.push(names);
          }
        }
        const walked = upTo(1600).map((cell) => {
          const met = rules.filter(
            ({ flows }) =>
              has(flows.destinationPort, Math.floor(cell / 40)) &&
              has(flows.destination, cell % 40),
          );
          const first = met.find(({ doubt }) => !doubt);
          const before = first ? met.slice(0, met.indexOf(first)) : met;
          const opposed = before.filter(({ action }) => action !== (first?.action ?? 'allow'));
          return [[...opposed, first].map((each) => each?.name).join()];
        });
        expect(found).toEqual(walked);
      }),
      { ...seeded, numRuns: 12 },
    );
  });
});

describe('connections between two networks', () => {
  const HOSTS = { a: ['10.0.1.2', '10.0.1.3'], b: ['10.0.2.2', '10.0.2.3'] };
  const base = { zones: [zone('internal')], networks: [lan('a', 1), lan('b', 2)] };
  const hosts = fc.oneof(
    fc.constant({}),
    fc.subarray([...HOSTS.a, ...HOSTS.b], { minLength: 1 }).map((list) => ips(...list)),
    fc.constantFrom(nets('a'), nets('b')),
  );
  const side = fc
    .tuple(hosts, fc.constantFrom({}, {}, ports('80'), ports('80,443')), fc.boolean(), fc.boolean())
    .map(([who, which, not, match_opposite_ports]) => ({
      ...who,
      ...which,
      match_opposite_ips: not,
      match_opposite_networks: not,
      match_opposite_ports,
    }));
  const policies = fc.array(
    fc.record({
      action: fc.constantFrom('ALLOW', 'BLOCK'),
      protocol: fc.constantFrom('all', 'tcp', 'udp', 'tcp_udp'),
      connection_states: fc.subarray(['NEW', 'ESTABLISHED', 'INVALID']),
      source: side,
      destination: side,
    }),
    { maxLength: 8, size: 'max' },
  );

  /** Reads the records themselves, for one packet. */
  function passes(list, protocol, state, source, destination) {
    const fits = (filter, { address, network, port }) =>
      (!filter.ips || filter.ips.includes(address) !== filter.match_opposite_ips) &&
      (!filter.network_ids ||
        filter.network_ids.includes(network) !== filter.match_opposite_networks) &&
      (!filter.port || filter.port.split(',').includes(`${port}`) !== filter.match_opposite_ports);
    const first = list.find(
      (each) =>
        (each.protocol === 'all' || each.protocol.includes(protocol)) &&
        (each.connection_states.length === 0 || each.connection_states.includes(state)) &&
        fits(each.source, source) &&
        fits(each.destination, destination),
    );
    return first?.action !== 'BLOCK';
  }

  it('work just where the first packet, the reply and the later packets all pass', () => {
    const number = (address) =>
      0x0a_00_00_00 + address.split('.')[2] * 256 + +address.split('.')[3];
    const probes = HOSTS.a.flatMap((from) =>
      HOSTS.b.flatMap((to) =>
        ['tcp', 'udp'].flatMap((protocol) =>
          [22, 80, 443].map((port) => ({ from, to, protocol, port })),
        ),
      ),
    );
    const seen = new Set();
    fc.assert(
      fc.property(policies, (list) => {
        const records = list.map((fields, place) =>
          policy(`${place}`, fields.action, ['internal', 'internal'], {
            ...fields,
            ...states(...fields.connection_states),
            index: 10_000 + place,
          }),
        );
        const site = siteWith(base, { policies: records });
        const { outcomes, verdict } = ask(site, '10.0.1.2-10.0.1.254', '10.0.2.2-10.0.2.254');
        seen.add(verdict);
        for (const { from, to, protocol, port } of probes) {
          const client = { address: from, network: 'a', port: 40_000 };
          const server = { address: to, network: 'b', port };
          const works =
            passes(list, protocol, 'NEW', client, server) &&
            passes(list, protocol, 'ESTABLISHED', server, client) &&
            passes(list, protocol, 'ESTABLISHED', client, server);
          const own = outcomes.filter(
            ({ flows }) =>
              has(flows.source, number(from)) &&
              has(flows.destination, number(to)) &&
              has(flows.protocol, protocol === 'tcp' ? 6 : 17) &&
              has(flows.destinationPort, port) &&
              has(flows.sourcePort, client.port),
          );
          expect(own.map((each) => each.verdict)).toEqual([works ? 'allowed' : 'blocked']);
        }
      }),
      seeded,
    );
    expect(seen).toEqual(new Set(['allowed', 'blocked', 'partial']));
  });
});
