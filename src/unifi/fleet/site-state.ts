import { itemsIn, numberOf, valueAt } from '../../common/json.js';
import type { CloudSettings } from '../../config/settings.js';
import type { FleetConsole } from './fleet-console.js';
import type { ReportedSite } from './site-manager.js';

export interface SiteState {
  /** `degraded` is online, with something down. */
  readonly state: 'ok' | 'degraded' | 'offline' | 'unknown';
  readonly problem?: string;
  readonly site?: ReportedSite;
}

/** How a site is doing by the cloud's last report. What the cloud leaves out is never `ok`. */
export function siteState(
  { reported, account }: FleetConsole,
  name: string,
  failures: ReadonlyMap<CloudSettings, string>,
): SiteState {
  if (reported?.online === undefined) {
    const problem = failures.get(account) ?? 'The cloud has not reported on this console.';
    return { state: 'unknown', problem };
  }
  if (!reported.online) {
    const since = reported.stateSince && ` since ${reported.stateSince}`;
    return { state: 'offline', problem: `The cloud has had no contact with the console${since}.` };
  }
  const site = reported.sites.find((each) => each.name === name);
  const offline = countOf(site, 'offlineDevice');
  if (offline === undefined)
    return {
      state: 'unknown',
      problem: 'The console is online, with no figures for Network.',
      site,
    };
  const problems = [
    offline > 0 && `Devices offline: ${offline}.`,
    Boolean(countOf(site, 'offlineGatewayDevice')) && 'The gateway is offline.',
    itemsIn(site?.statistics.internetIssues).length > 0 && 'The cloud lists internet issues.',
  ].filter(Boolean);
  return problems.length > 0
    ? { state: 'degraded', problem: problems.join(' '), site }
    : { state: 'ok', site };
}

export function countOf(site: ReportedSite | undefined, count: string): number | undefined {
  return numberOf(valueAt(site?.statistics, `counts.${count}`));
}
