import { difference, sortBy, uniq } from 'es-toolkit/array';
import { mapValues, omit, pickBy } from 'es-toolkit/object';
import { type FieldRules, usualValue } from '../../../../field-rules/index.js';
import { type Fields, type ToolCall, ToolError } from '../../../../index.js';
import { memoizeWeakly } from '../../../../internal.js';
import { allRefsOf, type Descriptions, mayListAll, type Resource } from '../../core/index.js';
import { devices } from '../../devices/devices.js';
import { portOverrides } from '../../devices/ports/port-overrides.js';
import { TIMEOUTS } from '../../system/gateway-modes.js';
import { type Section, sectionsOf } from '../desired/sections.js';
import { plainKey, unknownName } from '../typed-text.js';
import type { FileRules } from './file-rules.js';
import { NETWORK_RULES } from './network-rules.js';
import { TRAFFIC_RULES } from './traffic-rules.js';

/** One section of a configuration file. A `settings.` section is a single record. */
export interface FileSection extends FileRules {
  readonly name: string;
  readonly section: Section;
  /** The fields that a file may have, in the order of an export. */
  readonly fields: FieldRules;
  readonly identity: NonNullable<FileRules['identity']>;
  readonly kept: readonly string[];
  readonly refs: NonNullable<FileRules['refs']>;
  /** What the console does while a field is not set. */
  readonly usual: Fields;
  readonly mayRead: (call: Pick<ToolCall, 'mayRead'>) => boolean;
}

export const SETTINGS = 'settings';
export const PORTS = 'switch_ports';
/** A file names devices in its ports, and has no section for them. */
export const DEVICES = 'devices';

/** By key under `settings`. Without `only`, the fields are those of the resource's summary. */
const SETTING_TYPES: Readonly<
  Record<string, { type: string; readTool?: string; only?: string[] | 'all' }>
> = {
  gateway: { type: 'gateway_settings', only: 'all' },
  guest_portal: { type: 'guest_portal' },
  leds: { type: 'site_leds_settings' },
  netflow: { type: 'netflow_settings' },
  snmp: { type: 'snmp_settings' },
  teleport: { type: 'teleport', readTool: 'get_teleport_config' },
  threat_management: {
    type: 'threat_management',
    only: ['ips_mode', 'enabled_categories', 'enabled_networks', 'advanced_filtering_preference'],
  },
};

/** Every section, each after those that it refers to. */
export const fileSectionsOf = memoizeWeakly(
  (descriptions: Descriptions): readonly FileSection[] => {
    const settings = Object.entries(SETTING_TYPES).map(
      ([key, { type }]) => [`${SETTINGS}.${key}`, descriptions.resource(type)] as const,
    );
    const resources = new Map([...descriptions.sections, ...settings, [PORTS, portOverrides]]);
    const names = new Map([...resources].map(([name, resource]) => [resource, name]));
    return sectionsOf(resources).map((section) => fileSectionOf(section, names));
  },
);

/** `settings` names several. */
export function sectionsNamed(all: readonly FileSection[], typed: string): FileSection[] {
  const key = plainKey(typed);
  const found = all.filter(({ name }) => name === key || name.startsWith(`${key}.`));
  if (found.length > 0) return found;
  throw new ToolError(
    'invalid',
    unknownName('section', key, [SETTINGS, ...all.map(({ name }) => name)]),
  );
}

export function settingKeyOf({ name }: { name: string }): string | undefined {
  return name.startsWith(`${SETTINGS}.`) ? name.slice(SETTINGS.length + 1) : undefined;
}

/** What leads to names, though a file cannot change it. */
export function deviceSection(): Section {
  return sectionsOf(new Map([[DEVICES, devices]]))[0] as Section;
}

function fileSectionOf(section: Section, names: ReadonlyMap<Resource, string>): FileSection {
  const { name, resource } = section;
  const setting = SETTING_TYPES[settingKeyOf(section) ?? ''];
  const rules = setting
    ? settingRules(resource, setting.only)
    : (NETWORK_RULES[name] ?? TRAFFIC_RULES[name] ?? {});
  const identity = rules.identity ?? (() => ['name']);
  const known: FieldRules = resource.at.rules ?? new Map();
  const hidden = [...(rules.hidden ?? []), ...(resource.readOnly ?? [])];
  const first = uniq([...identity({}).slice(0, name === PORTS ? 2 : 1), ...resource.summary]);
  const fields: FieldRules = new Map(
    sortBy(
      [...known].filter(
        ([field]) => (rules.only?.includes(field) ?? true) && !hidden.includes(field),
      ),
      [([field]) => (first.includes(field) ? first.indexOf(field) : first.length), '0'],
    ),
  );
  const described = mapValues(allRefsOf(resource), (target) => names.get(target) ?? target.type);
  const usual = Object.fromEntries([...fields].map(([field, rule]) => [field, usualValue(rule)]));
  const defaults = rules.defaults?.({}, () => undefined) ?? {};
  return {
    ...rules,
    name,
    section,
    fields,
    identity,
    kept: [...(rules.kept ?? []), ...difference(resource.required ?? [], Object.keys(defaults))],
    refs: { ...described, ...rules.refs },
    usual: pickBy(usual, (value) => value !== undefined),
    mayRead: (call) =>
      setting?.readTool ? call.mayRead(setting.readTool) : mayListAll(call, resource),
  };
}

/** What a console does with a setting that was never written is known only for its switches. */
function settingRules({ at, summary }: Resource, asked?: string[] | 'all'): FileRules {
  const only = asked === 'all' ? [...(at.rules?.keys() ?? [])] : (asked ?? summary);
  const hasDefault = (field: string): boolean =>
    /enabled(V3)?$/.test(field) || usualValue(at.rules?.get(field)) !== undefined;
  return {
    only,
    identity: () => [],
    // While the console chooses the timeouts, they are not the user's settings.
    view: (held) =>
      (held[TIMEOUTS.field] ?? TIMEOUTS.unset) === 'auto' ? omit(held, TIMEOUTS.governs) : held,
    kept: only.filter((field) => !hasDefault(field)),
    defaults: () => (only.includes('led_enabled') ? { led_enabled: true } : {}),
  };
}

/** The section that the reference at this path leads to, if there is one. */
export function targetAt({ refs }: FileSection, path: string, entry: Fields): string | undefined {
  const target = Object.hasOwn(refs, path) ? refs[path] : undefined;
  return typeof target === 'function' ? target(entry) : target;
}

const WORDS: readonly [RegExp, string][] = [
  [/network_?conf/, 'network'],
  [/^portconf/, 'port_profile'],
  [/^usergroup/, 'bandwidth_group'],
  [/(radius|firewall)(profile|group)/, '$1_$2'],
];

/** The file's key for the field at this path: `network` for `networkconf_id`. */
export function keyAt({ keys = {}, refs }: FileSection, path: string): string {
  const field = path.slice(path.lastIndexOf('.') + 1);
  if (Object.hasOwn(keys, path)) return keys[path] as string;
  // The audit log must still know each of these for a secret.
  if (/^x_(passphrase|password|secret)$/.test(field)) return field.slice(2);
  if (!Object.hasOwn(refs, path)) return field;
  const plain = field.replace(/_id(s?)$/, '$1');
  return WORDS.reduce((key, [word, usual]) => key.replace(word, usual), plain);
}
