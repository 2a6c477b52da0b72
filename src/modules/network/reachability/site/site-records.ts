import type { Step } from '../../../../index.js';
import { presentOf } from '../../../../internal.js';
import { locateServer, type ServerLocation, type Site, SitePlanner } from '../../core/index.js';
import type { SiteModel } from '../../model/index.js';
import { afterSteps, asListedSteps, modelInTurns } from './planned-records.js';
import { readLists, type SiteReading } from './site-lists.js';

/** The site as the steps that `site` holds as pending will leave it. */
export async function readSiteModel(site: Site): Promise<SiteReading & { model: SiteModel }> {
  const present = site.pending.length > 0 ? new SitePlanner(presentOf(site.unifi)) : site;
  const { records: stored, ...failed } = await readLists(present);
  const records = afterSteps(stored, await asListedSteps(present, stored, site.pending));
  return { records, model: await modelInTurns(records), ...failed };
}

/** The lists as they are, or those that it takes to judge `steps`, with this server's place among the clients. */
export async function readSiteRecords(
  site: Site,
  steps?: readonly Step[],
): Promise<SiteReading & { location: ServerLocation }> {
  const { records, unread } = await readLists(site, steps);
  const location = records.connected ? await locateServer(site) : await site.unifi.route();
  return { records, unread, location };
}
