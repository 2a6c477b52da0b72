import { countBy } from 'es-toolkit/array';
import { omit } from 'es-toolkit/object';
import type { Fields, ToolCall } from '../../../../index.js';
import { fold, inTurns, mapPausing, redact } from '../../../../internal.js';
import {
  mayListAll,
  idsOf,
  nameOf,
  type Resource,
  type Site,
  versionOf,
} from '../../core/index.js';
import { withNames } from '../desired/named-links.js';
import { readSections, type Section } from '../desired/sections.js';
import { FIREWALL_SECTIONS, WITHHELD } from '../left-out.js';

export const SCHEMA = '1';

export const NOT_INCLUDED: Fields = {
  site_settings: 'Site settings, such as threat management and the guest portal.',
  devices_and_clients: 'Device and port settings, and clients that have no reservation.',
};

const NOT_OFFERED = 'The console does not offer these records on this site.';

const OWN_SECTION = { zones: 'firewall_policies', legacy: 'firewall_rules' };

export async function takeBackup(site: Site, all: Section[], call: ToolCall): Promise<Fields> {
  const sections = all.filter(({ resource }) => mayListAll(call, resource));
  const [network_version, model, lists] = await Promise.all([
    versionOf(site),
    site.firewallModel(),
    readSections(site, sections),
  ]);
  const names = new Map(
    [...lists].flatMap(([{ resource }, records = []]) => uniqueNames(resource, records)),
  );

  // Without the site's own firewall beside them, empty lists would ask a restore to delete one.
  const hasFirewall = sections.some((each) => each.name === OWN_SECTION[model]);
  const resources: Record<string, Fields[]> = {};
  for (const [section, list] of lists) {
    const records = list ?? (hasFirewall && isOfOtherModel(section, model) && []);
    if (records)
      resources[section.name] = await inTurns(
        mapPausing(records, (held) => saved(section, held, names)),
      );
  }
  const absent = all
    .filter(({ name }) => !(name in resources))
    .map((section) => [section.name, sections.includes(section) ? NOT_OFFERED : WITHHELD]);
  return {
    schema: SCHEMA,
    controller: site.unifi.controller.name,
    ts: call.now.toISOString(),
    network_version,
    secrets_stripped: true,
    not_included: { ...NOT_INCLUDED, ...Object.fromEntries(absent) },
    resources,
  };
}

/**
 * Programs written for the Python server expect the lists of both firewall models. Only those of the
 * unused model may be saved as empty without being read: a restore would delete the records of any other.
 */
function isOfOtherModel({ name }: Section, model: 'zones' | 'legacy'): boolean {
  return FIREWALL_SECTIONS.includes(name) && (name === 'firewall_rules') === (model === 'zones');
}

function saved(section: Section, record: Fields, names: ReadonlyMap<unknown, string>): Fields {
  const { resource, linksByName, notes } = section;
  const counters = (resource.readOnly ?? []).filter((field) => !resource.summary.includes(field));
  const fields = { ...omit(record, ['site_id', ...counters]), ...notes?.(record) };
  const portable = linksByName ? withNames(resource, fields, (_, id) => names.get(id)) : fields;
  return redact(portable, { secrets: resource.secrets });
}

/** A name that two records share stands for neither, so a reference to one keeps its id. */
function uniqueNames(resource: Resource, records: readonly Fields[]): [unknown, string][] {
  const uses = countBy(records, (record) => `:${fold(nameOf(resource, record))}`);
  return records.flatMap((record) => {
    const name = nameOf(resource, record);
    const isUsable = name !== '' && uses[`:${fold(name)}`] === 1 && redact(name) === name;
    return isUsable ? idsOf(resource, record).map((id): [unknown, string] => [id, name]) : [];
  });
}
