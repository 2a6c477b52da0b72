import { describe, expect, it } from 'vitest';
import { atOnce } from '../../src/common/async/pausable.js';
import { directionOf } from '../../src/modules/network/model/difference/direction.js';
import { decodeSite, FIELDS, overlap, reach } from '../../src/modules/network/model/index.js';
import { anyEnd } from '../../src/modules/network/reachability/ends.js';
import {
  accessChangeOf,
  differenceOf,
} from '../../src/modules/network/reachability/impact/access-change.js';
import { differencesOf } from '../../src/modules/network/reachability/impact/places.js';
import { Dice } from '../support/dice.js';
import { randomSite, recordsOf } from '../support/random-site.js';

const SITES = Number(process.env.DIFFERENCE_SITES ?? 4);

const viewOf = (records: any) => ({ records, model: decodeSite(records) });
const holds = (flows: any, point: any) =>
  FIELDS.every((field) => overlap(flows[field], point[field]));
const verdictOf = ({ verdict, redirect }: any) => (redirect ? 'blocked' : verdict);

/**
 * Drops, turns round and moves some rules, and adds two that act on one network. On some sites it moves
 * a network to another zone.
 */
function edited(records: any, dice: Dice) {
  const list = records.policies.length > 0 ? 'policies' : 'legacyRules';
  const rules = records[list].flatMap((rule: any) => {
    if (rule.predefined || dice.chance(85)) return rule;
    if (dice.chance(30)) return [];
    if (dice.chance(50)) return { ...rule, index: 9_000, rule_index: 2_000 };
    const opposite = { ALLOW: 'BLOCK', BLOCK: 'ALLOW', REJECT: 'ALLOW', accept: 'drop' } as any;
    return { ...rule, action: opposite[rule.action] ?? 'accept' };
  });
  const networks = records.networks.map((network: any) =>
    network.name === 'Net 6' && dice.chance(40)
      ? { ...network, firewall_zone_id: records.zones.at(-1)?._id }
      : network,
  );
  const someLan = () =>
    dice.pick<any>(networks.filter(({ purpose }) => purpose === 'corporate'))._id;
  const trafficRule = {
    _id: 'traffic',
    action: 'BLOCK',
    matching_target: dice.pick(['INTERNET', 'LOCAL_NETWORK']),
    network_ids: [someLan()],
    target_devices: [{ type: 'NETWORK', network_id: someLan() }],
  };
  const aclRule = { _id: 'acl', type: 'MAC', action: 'BLOCK', mac_acl_network_id: someLan() };
  const added = { trafficRules: [trafficRule], aclRules: [aclRule] };
  return { ...records, [list]: rules, networks, ...added };
}

describe('the difference of two sites', () => {
  it.each(Array.from({ length: SITES }, (_, seed) => seed))(
    'equals the difference of their matrices, on random site %i',
    async (seed) => {
      const records = recordsOf(randomSite({ seed, legacy: seed % 3 === 2, networks: 8 }).site);
      const views = { before: viewOf(records), after: viewOf(edited(records, new Dice(seed))) };
      const found = atOnce(differencesOf(views, differenceOf(views))).filter(
        ({ to }) => to.length > 0,
      );
      const [before, after] = [views.before, views.after].map(
        (view) => anyEnd(view).endpoints,
      ) as any;
      const wrong: object[] = [];
      let changed = 0;

      for (const [row, from] of before.entries()) {
        for (const [column, to] of before.entries()) {
          const isWan = [from, to].some((end) => end.isGateway && !end.network);
          if (
            row === column ||
            (from.isGateway && to.isGateway) ||
            (isWan && (from.network || to.network))
          )
            continue;
          const was = reach(views.before.model, [from], [to]).outcomes;
          const now = reach(views.after.model, [after[row]], [after[column]]).outcomes;
          // Both corners of each piece of each matrix.
          for (const { flows } of [...was, ...now]) {
            for (const end of [0, -1]) {
              const point = Object.fromEntries(
                FIELDS.map((field) => {
                  const value = flows[field].at(end)!.at(end);
                  return [field, [[value, value]]];
                }),
              );
              const [one, other] = [was, now].map((side) =>
                verdictOf(side.find((each) => holds(each.flows, point))),
              );
              const told = found.find((each) => holds(each.flows, point));
              if (one === 'unknown' && other === 'unknown') continue;
              if (one !== other) changed += 1;
              const expected = one === other ? undefined : `${one} to ${other}`;
              const got = told && `${told.was?.verdict} to ${told.now?.verdict}`;
              if (got !== expected) wrong.push({ got, expected, point });
            }
          }
        }
      }

      expect(wrong.slice(0, 1)).toEqual([]);
      const { opens, closes, unknown = [] } = await accessChangeOf(views);
      const directions = found.map(directionOf);
      expect(closes.length > 0 || !directions.includes('closes')).toBe(true);
      expect(opens.length + closes.length + unknown.length > 0 || changed === 0).toBe(true);
    },
  );

  it('starts from the very same rules, but for those that name what has changed', () => {
    const records = recordsOf(randomSite({ seed: 1 }).site);
    const before = decodeSite(records);
    const { id } = before.policies.flatMap(({ source }) => source.networks ?? [])[0]!;
    const networks = records.networks.map((each) =>
      each._id === id ? { ...each, name: 'New' } : each,
    );
    const fresh = decodeSite(structuredClone({ ...records, networks }));
    const after = decodeSite({ ...records, networks });
    expect(after).toEqual(fresh);
    const decodedAgain = after.policies.filter((rule) => !before.policies.includes(rule));
    expect(decodedAgain.length).toBeLessThan(after.policies.length / 4);
  });

  it('is empty for a site that is decoded twice', async () => {
    const records = recordsOf(randomSite({ seed: 1 }).site);
    const views = { before: viewOf(records), after: viewOf(structuredClone(records)) };
    expect(await accessChangeOf(views)).toEqual({ opens: [], closes: [] });
  });
});
