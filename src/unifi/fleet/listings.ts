import { unionBy } from 'es-toolkit/array';
import type { NamedConsole } from './console-store.js';
import type { ReportedConsole } from './site-manager.js';

type Listed = readonly ReportedConsole[];

/** Whether a console or a site would go. A console that is listed with no site keeps those it had. */
export function lacksAny(
  listed: Listed,
  known: readonly Pick<NamedConsole, 'hostId' | 'sites'>[],
): boolean {
  const reports = byHost(listed);
  return known.some(({ hostId, sites }) => {
    const names = reports.get(hostId)?.sites.map(({ name }) => name);
    return !names || (names.length > 0 && [...sites.keys()].some((site) => !names.includes(site)));
  });
}

/** The consoles and sites of both, as the later one has them. */
export function joinListings(earlier: Listed, later: Listed): ReportedConsole[] {
  const before = byHost(earlier);
  return unionBy(later, earlier, ({ hostId }) => hostId).map((each) => ({
    ...each,
    sites: unionBy(each.sites, before.get(each.hostId)?.sites ?? [], ({ name }) => name),
  }));
}

function byHost(listed: Listed): Map<string, ReportedConsole> {
  return new Map(listed.map((each) => [each.hostId, each]));
}
