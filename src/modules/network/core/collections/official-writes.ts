import { type Fields, recordPath, textOf } from '../../../../index.js';
import { inBackground } from '../../../../internal.js';
import type { SiteApi } from '../api/site-api.js';
import { isAtLeast } from '../api/version.js';
import { type Collection, idIn } from './collection.js';

/**
 * Each earlier release names or requires other properties, and none of its creates is confirmed on
 * hardware. The classic API is, so it serves there.
 */
const FIRST_RELEASE = '10.4';

export interface OfficialRoute {
  /** The Integration collection. */
  readonly path: string;
  /** Whether the Integration API is known to handle this sort of record. */
  readonly handles: (record: Fields) => boolean;
  /** The request that makes exactly this record; undefined if anything would be lost. */
  readonly body: (
    fields: Fields,
    site: SiteApi,
  ) => Promise<Fields | undefined> | Fields | undefined;
}

/**
 * Sends a classic collection's creates and deletes to the Integration API where they fit it. Updates
 * stay classic: those merge, where an Integration update resets whatever it cannot express.
 */
export function withOfficialWrites(records: Collection, route: OfficialRoute): Collection {
  const mayFit = ({ unifi: { controller } }: SiteApi, record: Fields): boolean =>
    route.handles(record) && controller.writeApi === 'auto' && controller.hasApiKey;
  const isOpen = async (site: SiteApi): Promise<boolean> => {
    const isRecent = inBackground(isAtLeast(site, FIRST_RELEASE));
    return (await site.writesOfficially(route.path)) && isRecent;
  };
  const bodyOf = async (site: SiteApi, fields: Fields): Promise<Fields | undefined> => {
    const body = inBackground(route.body(fields, site));
    return (await isOpen(site)) ? body : undefined;
  };

  return {
    ...records,
    create: async (site, fields) => {
      const body = mayFit(site, fields) && (await bodyOf(site, fields));
      if (!body) return records.create(site, fields);
      const { id } = await site.send('integration', 'POST', route.path, body);
      // The record exists by now. Without an id the host looks the new record up.
      const stored = await records.list(site).catch(() => []);
      const made = stored.find((record) => textOf(id) !== '' && record.external_id === id);
      return idIn(records, made ?? {});
    },
    remove: async (site, current) =>
      current.external_id && mayFit(site, current) && (await isOpen(site))
        ? site.send('integration', 'DELETE', recordPath(route.path, current.external_id))
        : records.remove(site, current),
  };
}

/** Whether `fields` holds exactly the `free` fields and the `fixed` values. */
export function hasExactly(fields: Fields, free: readonly string[], fixed: Fields): boolean {
  return (
    Object.keys(fields).length === free.length + Object.keys(fixed).length &&
    free.every((field) => field in fields) &&
    Object.entries(fixed).every(([field, value]) => fields[field] === value)
  );
}
