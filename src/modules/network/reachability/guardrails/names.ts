import { uniqBy } from 'es-toolkit/array';
import { memoize } from 'es-toolkit/function';
import { type Fields, type Step, ToolError } from '../../../../index.js';
import { foldWords } from '../../../../internal.js';
import { patched } from '../../core/index.js';
import { decodeSite } from '../../model/index.js';
import { memoizeOn } from '../../model/memoize-on.js';
import { type End, hostEnd } from '../ends.js';
import { lookUpEnd } from '../find-end.js';
import { networkRecord, type SiteView } from '../site/site-view.js';
import type { Guardrail } from './parse-guardrails.js';

/** What a name in a guardrail stands for. */
interface Meaning {
  readonly ends: readonly End[];
  /** Why it is not exactly one thing with addresses. It may name any record. */
  readonly problem?: string;
}

/** Guardrails hold for records that the caller may not see, so this ignores `mayRead`. */
export function meaningOf({ records, model }: SiteView, name: string): Meaning {
  return lookUps(model, records)(name);
}

const lookUps = memoizeOn((model: SiteView['model'], records: SiteView['records']) =>
  memoize((name: string) => lookUp({ records, model }, name)),
);

function lookUp(view: SiteView, name: string): Meaning {
  const found = lookUpEnd(view, name);
  if (!(found instanceof ToolError)) {
    return {
      ends: [found],
      problem: found.endpoints.length > 0 ? undefined : `'${name}' has no addresses.`,
    };
  }
  // Any device can take a name by DHCP. That must not lift a guardrail, so it holds for all of them.
  const wanted = foldWords(name.replace(/^\s*(client|device)\s*:/i, ''));
  const ends = [
    ...['network', 'zone', 'ssid'].map((kind) => lookUpEnd(view, `${kind}:${name}`)),
    ...[...view.model.clients, ...view.model.devices]
      .filter((host) => [host.name, host.hostname ?? ''].some((each) => foldWords(each) === wanted))
      .map((host) => hostEnd(view, host)),
  ].filter((end): end is End => !(end instanceof ToolError));
  return { ends: uniqBy(ends, ({ id }) => id), problem: found.message };
}

export function namesIn({ from, to }: Pick<Guardrail, 'from' | 'to'>): string[] {
  return [...from, ...to];
}

/** Says how a change would make one of a guardrail's names mean something else, or nothing. */
export function changedMeaning(
  guardrail: Guardrail,
  before: SiteView,
  after: SiteView,
): string | undefined {
  const idsOf = (view: SiteView, name: string): string =>
    meaningOf(view, name)
      .ends.map(({ id }) => id)
      .sort()
      .join();
  const differs = (name: string): boolean => idsOf(before, name) !== idsOf(after, name);
  // A name may come to match, and is judged from then on. An exception that did would widen.
  const renamed =
    namesIn(guardrail).find((name) => idsOf(before, name) !== '' && differs(name)) ??
    guardrail.except.flatMap(namesIn).find(differs);
  if (renamed) return `it would change what '${renamed}' stands for`;

  const losesHosts = (name: string): boolean =>
    meaningOf(before, name).ends.some((was) => {
      const now = meaningOf(after, name).ends.find(({ id }) => id === was.id);
      const kept = new Set(now?.endpoints.map(({ network }) => network?.id));
      const lost = after.model.networks.filter(
        ({ id }) => !kept.has(id) && was.endpoints.some(({ network }) => network?.id === id),
      );
      // Nothing passes in a network that is switched off, and switching it on is judged.
      const isOff = (network: (typeof lost)[number]): boolean =>
        guardrail.kind === 'never' && networkRecord(after, network).enabled === false;
      if (was.kind === 'zone') return !lost.every(isOff);
      return was.endpoints.length > 0 && kept.size === 0 && !(lost.length > 0 && lost.every(isOff));
    });
  const emptied = namesIn(guardrail).find(losesHosts);
  return emptied && `it would take hosts out of what '${emptied}' covers`;
}

const FORGETS = ['forget_client', 'remove_device'];
const HOST_TYPES = ['client', 'dhcp_lease', 'device', 'device_settings'];

/** Whether a step that changes no traffic may still change what a name stands for. */
export function mayRename(step: Step): boolean {
  const { type, after } = step;
  const isNamed = /^(network|wlan|firewall_zone|vpn_)/.test(type);
  return renamesHost(step) || (isNamed && ['name', 'vlan'].some((field) => field in (after ?? {})));
}

/** The model's own planning leaves these out, since they change no traffic. */
function renamesHost({ action, type, tool, after }: Step): boolean {
  return action === 'command'
    ? FORGETS.includes(tool)
    : HOST_TYPES.includes(type) && !!after && 'name' in after;
}

/** The site with the names that these steps give its clients and devices. Only for looking up names. */
export function withHostNames(view: SiteView, steps: readonly Step[]): SiteView {
  const renames = steps.filter(renamesHost);
  if (renames.length === 0) return view;
  const afterStep = (rows: readonly Fields[], { action, id, after }: Step): Fields[] => {
    const macs = [id, after?.mac, after?.macs].flat();
    return rows.flatMap((row) => {
      if (!macs.includes(row.mac) && row._id !== id) return [row];
      return action === 'command' ? [] : [patched(row, { name: after?.name })];
    });
  };
  const edited = (rows: readonly Fields[] = []): readonly Fields[] =>
    renames.reduce(afterStep, rows);
  const { known, connected, devices } = view.records;
  const records = {
    ...view.records,
    known: edited(known),
    connected: edited(connected),
    devices: edited(devices),
  };
  return { records, model: decodeSite(records) };
}
