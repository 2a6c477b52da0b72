import type { Fields } from '../../../../index.js';
import { hasId, idOf, linksIn, mapAt, type Resource, type Site } from '../../core/index.js';
import type { Links } from './links.js';
import type { Section } from './sections.js';

/** A record of an older release, another console or a person's edit, as it is written here today. */
export async function upToDate(
  site: Site,
  { resource, adapt }: Section,
  stored: Fields,
  links: Links,
): Promise<Fields> {
  const migrated = (await resource.migrate?.(stored, site)) ?? stored;
  const linked = await withIdsForNames(site, resource, migrated, links);
  return adapt?.(linked, links) ?? linked;
}

/** The v2 API takes only whole records, so what a saved one lacks is filled in as for a new one. */
export async function withDefaults(site: Site, resource: Resource, saved: Fields): Promise<Fields> {
  if (resource.at.api !== 'v2') return saved;
  return { ...(await resource.adjust?.(saved, undefined, site)), ...saved };
}

/** People who edit a backup name a record where the console takes only its id. */
async function withIdsForNames(
  site: Site,
  resource: Resource,
  saved: Fields,
  links: Links,
): Promise<Fields> {
  let fields = saved;
  for (const { path, target, value } of linksIn(resource, saved)) {
    const record = links.exists(value) ? undefined : await site.find(target, value);
    if (!record || hasId(target, record, value)) continue;
    fields = mapAt(fields, path, (held) => (held === value ? idOf(target, record) : held));
  }
  return fields;
}
