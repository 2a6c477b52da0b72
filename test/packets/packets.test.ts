import { countBy } from 'es-toolkit/array';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { Dice } from '../support/dice.js';
import { loadRandomSite, randomSite, recordsOf, WAN_ADDRESS } from '../support/random-site.js';
import { refreshConsoles } from '../support/refresh.js';
import { useServer } from '../support/server.js';
import { type Flow, Lab, type Observation, whyNoLab } from './lab.js';
import { randomFlow } from './random-flows.js';

/** How many flows must get a definite answer that the packets bear out. A full run has 10,000. */
const FLOWS = Number(process.env.PACKET_FLOWS ?? 180);
const FIRST_SEED = Number(process.env.PACKET_SEED ?? 1);
const FLOWS_PER_SITE = 100;
const TIMEOUT_MS = 120_000 + 50 * FLOWS;

const missing = whyNoLab();
if (missing) console.warn(`Real packets need nft, ip, unshare and user namespaces: ${missing}`);

type Row = Record<string, any>;

/** Mistakes that a model could make, as edits to the rules that it is shown. */
const MISTAKES: Record<string, (rule: Row) => void> = {
  'reads rules last to first': (rule) => {
    const field = rule.ruleset ? 'rule_index' : 'index';
    rule[field] += 999 - 2 * (rule[field] % 1000);
  },
  'ignores connection states': (rule) => {
    Object.assign(rule, { connection_state_type: 'ALL', connection_states: [] });
    for (const field of Object.keys(rule)) if (field.startsWith('state_')) delete rule[field];
  },
  'ignores negation': (rule) => {
    for (const part of [rule, rule.source ?? {}, rule.destination ?? {}]) {
      for (const field of Object.keys(part))
        if (/opposite|excepted/.test(field)) part[field] = false;
    }
  },
};

/** Beyond the verdict, the answer must name who answers, or which packet is dropped by which rule. */
function agrees(flow: Flow, { fate, host, rule }: Observation, answer: Row): boolean {
  const { verdict, decided_by, request, reply } = answer;
  // A host counts as out of reach when NAT sends its traffic to another.
  const isDiverted = verdict === 'blocked' && decided_by.type === 'nat_rule';
  if (fate === 'passed') {
    if (host === flow.to) return verdict === 'allowed';
    // The gateway's addresses are the exception: they stand for the hosts behind them.
    const isFront = flow.to === WAN_ADDRESS || flow.to.endsWith('.1');
    const end = host!.endsWith('.1') ? 'gateway' : host;
    return (isDiverted || (isFront && verdict === 'allowed')) && request.at(-1).includes(end);
  }
  const isInDoubt = [...request, ...reply].some((hop) => hop.includes(' may '));
  const sameRule = !rule || rule.name === decided_by.name;
  const samePacket = /: blocked by/.test(reply.at(-1) ?? '') === (fate === 'reply dropped');
  return verdict === 'blocked' && (isDiverted || isInDoubt || (sameRule && samePacket));
}

describe.skipIf(missing)('real packets through a Linux gateway', () => {
  let lab: Lab;
  beforeAll(async () => {
    lab = new Lab();
    await lab.wire(randomSite({ seed: 0, ipv6Percent: 100 }).places);
  });
  afterAll(() => lab.close());

  describe.each([
    { firewall: 'zone policies', profile: 10, table: 'firewall-policies' },
    { firewall: 'legacy rules', profile: 9, table: 'firewallrule' },
  ] as const)('with $firewall', ({ profile, table }) => {
    const server = useServer({
      simulator: { profile, apps: [] },
      env: { MCP_UNIFI_RATE_LIMIT: '1000000/s', MCP_UNIFI_CACHE_TTL_MS: '60000' },
    });
    const site = () => server.simulator.state.network.site;

    function load(seed: number) {
      const places = loadRandomSite(site(), { seed });
      // The lab's hosts are wired to the gateway, with no access point in between.
      site().rows('wlanconf').length = 0;
      refreshConsoles(server);
      return places;
    }

    async function probeSite(seed: number) {
      const places = load(seed);
      const dice = new Dice(`flows ${seed}`);
      const flows = Array.from({ length: FLOWS_PER_SITE }, () => randomFlow(dice, places));
      const observed = await lab.observe(recordsOf(site()), flows);
      return flows.map((flow, n) => ({ flow, seen: observed[n]! }));
    }

    async function compare(flow: Flow, seen: Observation) {
      const answer = await server.run('check_access', flow);
      if (answer.verdict === 'unknown') return { result: 'unknown', answer };
      return { result: agrees(flow, seen, answer) ? seen.fate : 'wrong', answer };
    }

    /** Removes each rule that the disagreement does not need, and describes what is left. */
    async function smallestCase(flow: Flow) {
      const retry = async () => {
        refreshConsoles(server);
        const [seen] = await lab.observe(recordsOf(site()), [flow]);
        return { seen, ...(await compare(flow, seen!)) };
      };
      for (const rule of [...site().rows(table)]) {
        site().remove(table, rule);
        if ((await retry()).result !== 'wrong') site().rows(table).push(rule);
      }
      return JSON.stringify({ flow, ...(await retry()), rules: site().rows(table) });
    }

    it('fare as check_access says', { timeout: TIMEOUT_MS }, async () => {
      const results: string[] = [];
      const definite = () => results.filter((result) => result !== 'unknown').length;
      for (let seed = FIRST_SEED; definite() < FLOWS / 2 && results.length < FLOWS; seed++) {
        for (const { flow, seen } of await probeSite(seed)) {
          const { result } = await compare(flow, seen);
          if (result === 'wrong') throw new Error(`Site ${seed}: ${await smallestCase(flow)}`);
          results.push(result);
        }
      }

      // A model that always gave one answer, or none, must not pass.
      const counts = countBy(results, (result) => result);
      const share = (result: string) => (counts[result] ?? 0) / results.length;
      if (process.env.PACKET_FLOWS) console.info(table, counts);
      expect(share('passed')).toBeGreaterThan(0.15);
      expect(share('request dropped')).toBeGreaterThan(0.15);
      expect(share('reply dropped')).toBeGreaterThan(0.05);
      expect(share('unknown')).toBeLessThan(0.25);
    });

    // Few legacy rules negate anything, so that mistake takes too many flows to show.
    const mistakes = Object.entries(MISTAKES).slice(0, profile === 9 ? 2 : undefined);
    it.each(mistakes)('expose a model that %s', async (_, mistake) => {
      const exposure = async () => {
        for (let seed = 1; seed <= 20; seed++) {
          const probes = await probeSite(seed);
          site().rows(table).forEach(mistake);
          refreshConsoles(server);
          for (const { flow, seen } of probes) {
            if ((await compare(flow, seen)).result === 'wrong') return { seed, flow, seen };
          }
        }
        throw new Error('No flow showed the mistake.');
      };
      const { seed, flow, seen } = await exposure();
      load(seed);
      expect(await compare(flow, seen)).toMatchObject({ result: seen.fate });
    });
  });
});
