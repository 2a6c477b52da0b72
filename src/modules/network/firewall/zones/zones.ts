import { type Fields, textOf, ToolError } from '../../../../index.js';
import {
  type Collection,
  crud,
  formats,
  integration,
  type Resource,
  type SiteApi,
  v2,
} from '../../core/index.js';
import { networks } from '../../networks/vlans/networks.js';
import { requireOfficialFirewall } from '../firewall-model.js';

const listed = v2('firewall/zone');
const official = integration('firewall/zones');

/** Networks name a zone by its v2 id, but some consoles take a v2 write and ignore it. */
const writtenOfficially: Collection = {
  ...listed,
  async create(site, { name }) {
    const id = await official.create(site, { name, networkIds: [] });
    // The zone exists by now. Without an id the host settles the create by looking for it.
    const stored = await listed.list(site).catch(() => []);
    return textOf(stored.find((zone) => zone.external_id === id)?._id);
  },
  update: async (site, zone, patch) => official.update(site, await officialOf(site, zone), patch),
  remove: async (site, zone) => official.remove(site, await officialOf(site, zone)),
};

export const zones: Resource = {
  type: 'firewall_zone',
  section: 'firewall_zones',
  noun: 'firewall zone',
  at: writtenOfficially,
  idKey: 'zone_id',
  tools: crud('firewall_zone'),
  summary: ['_id', 'name', 'zone_key', 'default_zone', 'attr_no_edit', 'network_ids'],
  // A network joins a zone through its own `firewall_zone_id`.
  readOnly: ['network_ids', 'default_zone', 'zone_key'],
  required: ['name'],
  formats: { name: formats.trimmed },
  looseRefs: { network_ids: networks },
  isBuiltIn: (zone) => zone.default_zone === true || zone.attr_no_edit === true,
  requires: (site, purpose) =>
    purpose === 'write' ? requireOfficialFirewall(site, purpose) : undefined,
  async validate({ site, after, changes }) {
    const namesake = changes('name') && (await site.find(officialZones, textOf(after.name)));
    if (!namesake || namesake.id === after.external_id) return;
    throw new ToolError('conflict', `There is already a firewall zone '${textOf(namesake.name)}'.`);
  },
  async impact({ site, before, after }) {
    if (!before || after) return {};
    const members = (await site.list(networks))
      .filter((network) => network.firewall_zone_id === before._id)
      .map((network) => textOf(network.name));
    if (members.length === 0) return {};
    const advice = 'Move them to another zone with update_firewall_zone first.';
    throw new ToolError('conflict', `The zone holds the networks ${members.join(', ')}. ${advice}`);
  },
};

export const officialZones: Resource = {
  type: 'official_firewall_zone',
  noun: 'firewall zone',
  at: official,
  twinOf: zones,
  tools: {},
  summary: ['id', 'name', 'networkIds'],
  looseRefs: { networkIds: networks },
  requires: requireOfficialFirewall,
};

async function officialOf(site: SiteApi, zone: Fields): Promise<Fields> {
  const twin = (await official.list(site)).find(({ id }) => id === zone.external_id);
  if (twin) return twin;
  throw new ToolError('not_found', `The Integration API has no zone '${textOf(zone.name)}'.`);
}
