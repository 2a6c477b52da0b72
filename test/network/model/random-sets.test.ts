import { mapValues } from 'es-toolkit/object';
import { expect, it } from 'vitest';
import {
  addressesOf,
  decodeSite,
  type Flows,
  flowsOverlap,
  locate,
  range,
  reach,
  type SiteModel,
} from '../../../src/modules/network/model/index.js';
import { everyAddress } from '../../support/changed-flows.js';
import { Dice } from '../../support/dice.js';
import { HOSTS, PORTS } from '../../support/random-rules.js';
import { PROPERTY_SEEDS, randomSite, recordsOf } from '../../support/random-site.js';

const ask = (model: SiteModel, { source, destination, ...service }: Flows) =>
  reach(model, locate(model, source), locate(model, destination), service);

/** One flow, made of the first or last values of the set's ranges, where mistakes are likeliest. */
function cornerOf(dice: Dice, flows: Flows): Flows {
  return mapValues(flows, (ranges) => range(dice.pick(ranges.flat())));
}

it.each(PROPERTY_SEEDS)('answers for a set as for each of its members, on site %i', (seed) => {
  const { site, places } = randomSite({ seed, legacy: seed % 2 === 0 });
  const model = decodeSite(recordsOf(site));
  const dice = new Dice(`sets ${seed}`);
  const verdicts = new Set<string>();

  for (const from of places) {
    const to = dice.pick(places);
    const { outcomes } = reach(
      model,
      locate(model, everyAddress(from)),
      locate(model, everyAddress(to)),
    );
    const anyMember = (): Flows => {
      const family = from.ipv6 && to.ipv6 && dice.chance(50) ? 'ipv6' : 'ipv4';
      return {
        source: addressesOf(from[family]! + dice.pick(HOSTS)),
        destination: addressesOf(to[family]! + dice.pick([1, ...HOSTS])),
        protocol: range(dice.pick([6, 17])),
        sourcePort: range(50_000),
        destinationPort: range(dice.pick(PORTS)),
      };
    };
    const members = [
      ...Array.from({ length: 10 }, anyMember),
      ...outcomes.map(({ flows }) => cornerOf(dice, flows)),
    ];
    for (const member of members) {
      const holders = outcomes.filter(({ flows }) => flowsOverlap(flows, member));
      const { verdict } = ask(model, member);
      expect(holders.map((outcome) => outcome.verdict)).toEqual([verdict]);
      verdicts.add(verdict);
    }
  }
  expect([...verdicts]).toEqual(expect.arrayContaining(['allowed', 'blocked']));
});
