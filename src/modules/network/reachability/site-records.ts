import { presentOf } from '../../../internal.js';
import { type Step } from '../../../index.js';
import { locateServer, type ServerLocation, type Site, SitePlanner } from '../core/index.js';
import { type SiteModel, type SiteRecords } from '../model/index.js';
import { afterSteps, asListedSteps, modelInTurns } from './planned-records.js';
import { readLists, type SiteReading } from './site-lists.js';

export { afterStep, asListedSteps, mayChangeAccess, modelOf } from './planned-records.js';
export { listToolOfRule } from './site-lists.js';

/** The site as the steps that `site` holds as pending will leave it. */
export async function readSiteModel(site: Site): Promise<SiteReading & { model: SiteModel }> {
  const present = site.pending.length > 0 ? new SitePlanner(presentOf(site.unifi)) : site;
  const { records: stored, ...failed } = await readLists(present);
  const records = afterSteps(stored, await asListedSteps(present, stored, site.pending));
  return { records, model: await modelInTurns(records), ...failed };
}

/** The site as these further steps will leave it, with what the console will generate for them. */
export async function modelAfter(
  site: Site,
  records: SiteRecords,
  steps: readonly Step[],
): Promise<{ records: SiteRecords; model: SiteModel }> {
  const planned = afterSteps(records, await asListedSteps(site, records, steps));
  return { records: planned, model: await modelInTurns(planned) };
}

/** The lists as they are, with this server's place among the clients. */
export async function readSiteRecords(
  site: Site,
): Promise<SiteReading & { location: ServerLocation }> {
  const { records, unread } = await readLists(site);
  const location = records.connected ? await locateServer(site) : await site.unifi.route();
  return { records, unread, location };
}
