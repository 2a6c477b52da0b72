import fc from 'fast-check';
import { expect, it } from 'vitest';
import { afterPolicySteps } from '../../src/modules/network/firewall/policies/planned-policies.js';

const between = (zone_id: string) => ({ source: { zone_id }, destination: { zone_id: 'wan' } });
const held = ['a', 'b', 'c'].map((_id, place) => ({ _id, index: 10_000 + place, ...between('x') }));
const step = (action: string, id: string, zone = 'x'): any => ({
  type: 'firewall_policy',
  action,
  id,
  after: action === 'delete' ? null : between(zone),
});

it('numbers new and moved policies as the console does', () => {
  const steps = [step('delete', 'c'), step('create', 'd'), step('create', 'e')];
  const planned = afterPolicySteps(held, [...steps, step('update', 'a', 'y'), step('update', 'b')]);
  expect(planned.map(({ _id, index }) => [_id, index])).toEqual([
    ['a', 10_004],
    ['b', 10_001],
    ['d', 10_002],
    ['e', 10_003],
  ]);
});

it('gives the same policies for steps taken together or one by one', () => {
  const anyStep = fc
    .tuple(
      fc.constantFrom('create', 'update', 'delete'),
      fc.constantFrom('a', 'b', 'c', 'd', 'e'),
      fc.constantFrom('x', 'y'),
    )
    .map((args) => step(...args));
  fc.assert(
    fc.property(fc.array(anyStep), (steps) => {
      const oneByOne = steps.reduce((list, each) => afterPolicySteps(list, [each]), held);
      expect(afterPolicySteps(held, steps)).toEqual(oneByOne);
    }),
    { seed: 1 },
  );
});
