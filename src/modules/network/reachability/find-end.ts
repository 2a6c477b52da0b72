import { uniqBy } from 'es-toolkit/array';
import { once } from 'es-toolkit/function';
import { type Fields, parseMac, textOf, ToolError } from '../../../index.js';
import { didYouMean, fold, foldWords } from '../../../internal.js';
import { parseSpan } from '../addresses/ip.js';
import { refuse, someOf } from '../core/index.js';
import { addressesOf, type SiteModel, type SiteRecords } from '../model/index.js';
import { memoizeOn } from '../model/memoize-on.js';
import {
  addressEnd,
  anyEnd,
  type End,
  gatewayEnd,
  hostAt,
  hostEnd,
  internetEnd,
  networkEnd,
  ssidEnd,
  zoneEnd,
} from './ends.js';
import {
  isDevice,
  listToolOfHost,
  listToolOfNetwork,
  maySee,
  networkRecord,
  type SiteView,
} from './site/site-view.js';

/** A record that a typed name may mean. */
interface Candidate {
  readonly kind: End['kind'];
  readonly name: string;
  readonly otherName?: string;
  readonly ids: readonly unknown[];
  readonly listTool: string;
  readonly end: (view: SiteView) => End;
}

const KINDS = new Map<string, End['kind']>([
  ...(['client', 'device', 'network', 'ssid', 'zone'] as const).map(
    (kind) => [kind, kind] as const,
  ),
  ['vlan', 'network'],
  ['wlan', 'ssid'],
  ['wifi', 'ssid'],
]);

const HOST_LISTS = ['list_clients', 'list_known_clients', 'list_devices'];

const KEYWORDS = new Map([
  ['internet', internetEnd],
  ['wan', internetEnd],
  ['gateway', gatewayEnd],
  ['any', anyEnd],
]);

/**
 * The end that a name, id, MAC, address, subnet, range or keyword stands for. A prefix, as in
 * `zone:IoT`, picks among records of one name. Throws `not_found` for none and `invalid` for several.
 */
export function findEnd(view: SiteView, typed: string): End {
  // Asked whatever the name is, so that the note on withheld records tells nothing about it.
  for (const tool of HOST_LISTS) maySee(view, tool);
  const text = typed.trim();
  const keyword = KEYWORDS.get(fold(text).replace(/^the /, ''));
  if (keyword) return keyword(view);
  const [, prefix = '', rest = ''] = /^([a-z]+)\s*:(.*)$/is.exec(text) ?? [];
  const kind = KINDS.get(prefix.toLowerCase());
  const reference = kind ? rest.trim() : text;
  if (!reference) refuse(`Name ${ENDS}.`);

  const span = parseSpan(reference);
  if (span && !kind) return addressEnd(view, span);
  const mac = parseMac(reference) ?? (span && hostAt(view, addressesOf(span.text))?.mac);
  const isOffered = (candidate: Candidate): boolean =>
    (!kind || candidate.kind === kind) && maySee(view, candidate.listTool);
  const { candidates, lookUp } = namesIn(view.model, view.records);
  const matches = lookUp(reference, mac, isOffered).map((match) => match.end(view));
  const ends = uniqBy(matches, ({ id }) => id);
  if (ends.length === 0) throw notFound(candidates.filter(isOffered), reference, kind);
  return onlyOf(ends, reference);
}

/** As `findEnd`, but gives the error in place of throwing it. */
export function lookUpEnd(view: SiteView, typed: string): End | ToolError {
  try {
    return findEnd(view, typed);
  } catch (error) {
    if (error instanceof ToolError) return error;
    throw error;
  }
}

const ENDS = 'a client, device, network, SSID, zone, address, subnet or range, internet or gateway';

function candidatesIn(site: SiteView): Candidate[] {
  const { records, model } = site;
  const idsOf = (record: Fields): unknown[] => [record._id, record.external_id, record.legacy_id];
  const named = (record: Fields): Pick<Candidate, 'name' | 'ids'> => ({
    name: textOf(record.name),
    ids: idsOf(record),
  });
  const { devices = [], connected = [], known = [] } = records;
  const stored = new Map([...devices, ...connected, ...known].map((each) => [each.mac, each]));
  return [
    ...model.networks.map((network): Candidate => {
      const record = networkRecord(site, network);
      const vlan = textOf(record.vlan);
      return {
        ...named(record),
        kind: 'network',
        otherName: vlan && `VLAN ${vlan}`,
        listTool: listToolOfNetwork(site, network),
        end: (view) => networkEnd(view, network),
      };
    }),
    ...(records.wlans ?? []).map((wlan): Candidate => {
      const end = (view: SiteView): End => ssidEnd(view, wlan);
      return { ...named(wlan), kind: 'ssid', listTool: 'list_wlans', end };
    }),
    ...(records.zones ?? []).map((zone): Candidate => {
      const end = (view: SiteView): End => zoneEnd(view, zone);
      return { ...named(zone), kind: 'zone', listTool: 'list_firewall_zones', end };
    }),
    ...[...model.devices, ...model.clients].map((host): Candidate => {
      const record = stored.get(host.mac) ?? {};
      return {
        kind: isDevice(site, host) ? 'device' : 'client',
        name: host.name,
        otherName: textOf(record.hostname),
        ids: [host.mac, record._id],
        listTool: listToolOfHost(site, host),
        end: (view) => hostEnd(view, host),
      };
    }),
  ];
}

/** An id counts first, then a name, then a host name, then either with other separators. */
const namesIn = memoizeOn((model: SiteModel, records: SiteRecords) => {
  const candidates = candidatesIn({ model, records });
  const indexBy = (
    keysOf: (candidate: Candidate) => readonly unknown[],
  ): (() => Map<unknown, Candidate[]>) =>
    once(() => {
      const index = new Map<unknown, Candidate[]>();
      for (const candidate of candidates) {
        for (const key of new Set(keysOf(candidate))) {
          const alike = index.get(key) ?? [];
          alike.push(candidate);
          index.set(key, alike);
        }
      }
      return index;
    });
  const byId = indexBy(({ ids }) => ids.map((id) => textOf(id).toLowerCase()));
  const byName = indexBy(({ name }) => [fold(name)]);
  const byOtherName = indexBy(({ otherName = '' }) => [fold(otherName)]);
  const byWords = indexBy(({ name, otherName = '' }) => [name, otherName].map(foldWords));
  const lookUp = (
    reference: string,
    mac: string | undefined,
    isOffered: (candidate: Candidate) => boolean,
  ): Candidate[] => {
    const exact = fold(reference);
    const tries = [
      [byId, mac ?? exact],
      [byName, exact],
      [byOtherName, exact],
      [byWords, foldWords(reference)],
    ] as const;
    for (const [index, key] of tries) {
      const found = index().get(key)?.filter(isOffered);
      if (found?.length) return found;
    }
    return [];
  };
  return { candidates, lookUp };
});

/** A network often shares its name with its SSID and its zone. If they hold no other, it is meant. */
function onlyOf(ends: readonly End[], reference: string): End {
  const [first, ...others] = ends;
  const isWithinFirst = ({ kind, endpoints }: End): boolean =>
    (kind === 'ssid' || kind === 'zone') &&
    endpoints.every(({ network }) => `network:${network?.id}` === first?.id);
  if (first && others.every(isWithinFirst)) return first;
  const isOnlyOfKind = (end: End): boolean =>
    end.id.includes(':') && ends.every((other) => other === end || other.kind !== end.kind);
  const choices = ends.map((end) =>
    isOnlyOfKind(end) ? `'${end.kind}:${reference}'` : `'${end.id}' for ${end.label}`,
  );
  return refuse(`'${reference}' fits ${ends.length} records. Write one of: ${someOf(choices)}.`);
}

function notFound(candidates: Candidate[], reference: string, kind?: string): ToolError {
  if (/^\d+\.[\d\s./-]+$/.test(reference)) {
    return new ToolError('invalid', `'${reference}' is not an address, a subnet or a range.`);
  }
  const names = [...new Set(candidates.map(({ name }) => name))];
  const part = foldWords(reference);
  const longer = names.filter((name) => part.length > 2 && foldWords(name).includes(part));
  const hint =
    longer.length > 0
      ? ` Did you mean '${longer.slice(0, 5).join("' or '")}'?`
      : didYouMean(reference, names);
  const isDomain = /^\S+\.[a-z]{2,}$/i.test(reference);
  const help = isDomain
    ? ' Domains are not looked up: give its address, or internet.'
    : ` Name ${ENDS}.`;
  const what = kind ?? 'client, device, network, SSID or zone';
  return new ToolError('not_found', `No ${what} is called '${reference}'.${hint || help}`);
}
