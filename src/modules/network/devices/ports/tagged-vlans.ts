import { difference } from 'es-toolkit/array';
import { omit } from 'es-toolkit/object';
import { type Fields, itemsIn, textOf, ToolError } from '../../../../index.js';
import { hasId, type Site, valuesAt } from '../../core/index.js';
import { isLan, networks } from '../../networks/vlans/networks.js';
import { SHUT } from './port-shutdown.js';

// A port or profile stores no list of tagged VLANs. `tagged_vlan_mgmt` decides: `auto` tags all,
// `block_all` none, and `custom` all but `excluded_networkconf_ids`. `forward` only mirrors it.

/** The list that callers give and are shown. It is never sent. */
const TAGGED = 'tagged_networkconf_ids';
const EXCLUDED = 'excluded_networkconf_ids';

const FORWARD_OF = new Map<unknown, string>([
  ['auto', 'all'],
  ['block_all', 'native'],
  ['custom', 'customize'],
]);
const MODE_OF = new Map<unknown, unknown>([...FORWARD_OF].map(([mode, word]) => [word, mode]));

export async function lansOf(site: Site): Promise<Fields[]> {
  return (await site.list(networks)).filter(isLan);
}

export async function lanId(site: Site, reference: string): Promise<string> {
  const network = await site.get(networks, reference);
  if (isLan(network)) return textOf(network._id);
  const problem = `'${textOf(network.name)}' is no LAN or VLAN`;
  throw new ToolError('invalid', `${problem}, so no port can carry it.`);
}

/** What a port or profile really tags. The list is left out where that is every VLAN. */
export function taggingOf(settings: Fields, lans: readonly Fields[]): Fields {
  const mode = modeOf(settings);
  return {
    tagged_vlan_mgmt: mode,
    ...(mode !== 'auto' && { [TAGGED]: taggedIds(settings, lans) }),
  };
}

/** A patch with its tagged VLANs, however they were asked for, in the console's own fields. */
export async function withTagging(site: Site, patch: Fields, current?: Fields): Promise<Fields> {
  const fields = omit(patch, [TAGGED]);
  const asked = modeAskedBy(patch);
  const mode = asked ?? ('native_networkconf_id' in patch ? current?.tagged_vlan_mgmt : undefined);
  const decided = asked ? { tagged_vlan_mgmt: asked, forward: FORWARD_OF.get(asked) } : {};
  if (mode !== 'custom' || (EXCLUDED in patch && !patch[TAGGED])) return { ...fields, ...decided };

  const lans = await lansOf(site);
  // Without a list the same VLANs stay tagged, so a former native network does not join them.
  const tagged = patch[TAGGED]
    ? await Promise.all(valuesAt(patch, TAGGED).map((reference) => lanId(site, reference)))
    : taggedIds(current ?? { tagged_vlan_mgmt: 'block_all' }, lans);
  const after = { ...current, ...fields };
  const others = lans.filter(
    (lan) => !isNative(lan, after) && !hasId(networks, lan, after.voice_networkconf_id),
  );
  return { ...fields, ...decided, [EXCLUDED]: difference(idsIn(others), tagged) };
}

/** Settings with both `tagged_vlan_mgmt` and `forward`, where one of them or a list decides the rest. */
export function withTaggingMode(settings: Fields): Fields {
  const isCustom = itemsIn(settings[EXCLUDED]).length > 0;
  const mode = settings.tagged_vlan_mgmt ?? MODE_OF.get(settings.forward) ?? (isCustom && 'custom');
  return mode ? { tagged_vlan_mgmt: mode, forward: FORWARD_OF.get(mode), ...settings } : settings;
}

/** Earlier releases stored `forward` alone, or with a list that counted under `customize`. */
export async function migrateTagging(fields: Fields, site: Site): Promise<Fields> {
  const stored = omit(fields, [TAGGED]);
  if (fields.forward === 'disabled' && !fields.tagged_vlan_mgmt) return { ...stored, ...SHUT };
  const mode = fields.tagged_vlan_mgmt || MODE_OF.get(fields.forward);
  const decided = mode ? { ...stored, tagged_vlan_mgmt: mode } : stored;
  const isSelective = (mode ?? 'custom') === 'custom' && !fields[EXCLUDED];
  if (!isSelective || !Array.isArray(fields[TAGGED])) return decided;
  const known = idsIn(await lansOf(site));
  const tagged = valuesAt(fields, TAGGED).filter((id) => known.includes(id));
  return withTagging(site, { ...decided, [TAGGED]: tagged });
}

/** Throws if two fields of the patch ask for different things. */
function modeAskedBy(patch: Fields): unknown {
  const list = patch[TAGGED];
  const named = patch.tagged_vlan_mgmt || MODE_OF.get(patch.forward);
  const isListed = itemsIn(list).length > 0;
  const forward = MODE_OF.has(patch.forward) ? patch.forward : FORWARD_OF.get(named);
  if (forward !== FORWARD_OF.get(named)) {
    const agreeing = `forward '${FORWARD_OF.get(named)}'`;
    throw new ToolError('invalid', `tagged_vlan_mgmt '${textOf(named)}' goes with ${agreeing}.`);
  }
  if (isListed && named && named !== 'custom') {
    const tags = named === 'auto' ? 'every VLAN' : 'no VLAN';
    const problem = `forward '${textOf(forward)}' tags ${tags}`;
    throw new ToolError('invalid', `${problem}. For a list of tagged VLANs use 'customize'.`);
  }
  if (named) return named;
  if (isListed || itemsIn(patch[EXCLUDED]).length > 0) return 'custom';
  return Array.isArray(list) ? 'block_all' : undefined;
}

function modeOf({ tagged_vlan_mgmt, forward }: Fields): unknown {
  return (
    tagged_vlan_mgmt || (forward === 'disabled' ? 'block_all' : MODE_OF.get(forward)) || 'auto'
  );
}

function taggedIds(settings: Fields, lans: readonly Fields[]): string[] {
  const mode = modeOf(settings);
  if (mode === 'block_all') return [];
  const excluded = mode === 'custom' ? itemsIn(settings[EXCLUDED]) : [];
  return idsIn(
    lans.filter(
      (lan) => !isNative(lan, settings) && !excluded.some((id) => hasId(networks, lan, id)),
    ),
  );
}

/** Without the field a port is on the default network. With "" it has no native network. */
function isNative(lan: Fields, { native_networkconf_id: id }: Fields): boolean {
  return id === undefined || id === null ? lan.attr_hidden_id === 'LAN' : hasId(networks, lan, id);
}

function idsIn(lans: readonly Fields[]): string[] {
  return lans.map(({ _id }) => textOf(_id));
}
