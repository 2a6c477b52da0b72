import fc from 'fast-check';
import { expect, it } from 'vitest';
import { loadRandomSite } from '../../support/random-site.js';
import { FIREWALLS, useSite } from './support.js';

const open = useSite();
const SITES = Number(process.env.REMEDY_SITES ?? 1);
const seeds = Array.from({ length: SITES }, (_, index) => index + 1);

const ends = ['Default', 'Staff', 'IoT', 'Guest', 'Net 5', 'Net 6', '10.1.5.10', '10.1.6.11'];
const question = fc.record({
  from: fc.constantFrom(...ends, '198.51.100.10', 'internet'),
  to: fc.constantFrom(...ends, '198.51.100.10', 'internet', 'gateway'),
  port: fc.constantFrom('22', '53', '443', '8000-8010'),
  protocol: fc.constantFrom('tcp', 'udp', 'all'),
});

it.each(
  FIREWALLS.flatMap(([name, profile]) => seeds.map((seed) => [name, seed, profile] as const)),
)(
  'leaves nothing blocked, but what it says, once the calls in to_allow are made: %s, site %i',
  async (_name, seed, profile) => {
    const { site, call, attempt } = await open(profile);
    loadRandomSite(site, { seed });
    let made = 0;
    for (const asked of fc.sample(question, { seed, numRuns: 10 })) {
      const { to_allow, to_allow_note = '' } = await attempt('check_access', asked);
      if (!to_allow) continue;
      for (const { tool, arguments: args } of to_allow) await call(tool, args);
      const after = await call('check_access', asked);
      const context = JSON.stringify({ asked, to_allow, to_allow_note, after: after.summary });
      const leavesSome = /stay|cannot be judged|NAT sends/.test(to_allow_note);
      expect(leavesSome ? ['allowed', 'partial', 'unknown'] : ['allowed'], context).toContain(
        after.verdict,
      );
      made += 1;
    }
    expect(made).toBeGreaterThan(0);
  },
  60_000,
);
