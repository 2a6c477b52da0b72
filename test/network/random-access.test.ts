import { expect, it } from 'vitest';
import { Dice } from '../support/dice.js';
import { loadRandomSite } from '../support/random-site.js';
import { refreshConsoles } from '../support/refresh.js';
import { useServer } from '../support/server.js';

const server = useServer({ simulator: { apps: [] }, env: { MCP_UNIFI_RATE_LIMIT: '1000000/s' } });

it('answers for a range of hosts and ports as for its members together', async () => {
  const verdicts = new Set<string>();
  for (const seed of [1, 2, 3, 4]) {
    const places = loadRandomSite(server.simulator.state.network.site, { seed, networks: 5 });
    refreshConsoles(server);
    const dice = new Dice(`ranges ${seed}`);
    for (const { ipv4: from } of places.slice(1)) {
      const to = dice.pick(places.filter(({ ipv4 }) => ipv4 !== from)).ipv4;
      const ask = async (source: string, port: string): Promise<string> => {
        const question = { from: source, to: `${to}11`, port, protocol: 'tcp' };
        return (await server.run('check_access', question)).verdict;
      };
      const members = new Set<string>();
      for (const host of [10, 11]) {
        for (const port of ['53', '8005']) members.add(await ask(from + host, port));
      }
      const [first] = members;
      const expected = members.has('unknown') ? 'unknown' : members.size > 1 ? 'partial' : first!;
      expect(await ask(`${from}10-${from}11`, '53,8005'), `site ${seed}, ${from} to ${to}`).toBe(
        expected,
      );
      verdicts.add(expected);
    }
  }
  expect([...verdicts]).toEqual(expect.arrayContaining(['allowed', 'blocked', 'partial']));
});
