import { memoize } from 'es-toolkit/function';
import { type ToolCall, ToolError } from '../../../index.js';
import type { Site } from '../core/index.js';
import { decodeSite } from '../model/index.js';
import { readSiteRecords } from './site-records.js';
import { readClientLists, type SiteView } from './site-view.js';

/** The whole site decides an answer, so a list that cannot be read is an error. */
export async function readSiteView(site: Site, call: ToolCall): Promise<SiteView> {
  const [{ records, unread }, clients] = await Promise.all([
    readSiteRecords(site),
    readClientLists(site),
  ]);
  if (unread.length > 0) {
    const problem = `The console failed to give a list (${unread.join(', ')})`;
    throw new ToolError('console', `${problem}, so nothing shows what can reach what.`);
  }
  return { records, model: decodeSite(records), ...clients, mayRead: memoize(call.mayRead) };
}
