import { expect, it } from 'vitest';
import { deadRules } from '../../../src/modules/network/model/dead-rules.js';
import { decodeSite } from '../../../src/modules/network/model/index.js';
import { changedFlows } from '../../support/changed-flows.js';
import { PROPERTY_SEEDS, randomSite, recordsOf } from '../../support/random-site.js';

it.each(PROPERTY_SEEDS)('changes nothing by removing the dead rules of site %i', (seed) => {
  const legacy = seed % 2 === 0;
  // Many rules on few networks hide each other often.
  const { site, places } = randomSite({ seed, legacy, networks: 5, rules: 50 });
  const rules = site.rows(legacy ? 'firewallrule' : 'firewall-policies');
  const all = [...rules];
  const before = decodeSite(recordsOf(site));
  const without = (ids: unknown[]) => {
    rules.splice(0, Infinity, ...all.filter(({ _id }) => !ids.includes(_id)));
    return changedFlows(before, decodeSite(recordsOf(site)), places);
  };

  const dead = deadRules(before).map(({ rule }) => rule.id);
  expect(dead).not.toEqual([]);
  for (const ids of [dead, dead.slice(0, 1), dead.slice(-1)]) expect(without(ids)).toEqual([]);
  expect(without(all.map(({ _id }) => _id))).not.toEqual([]);
});
