import { uniqBy } from 'es-toolkit/array';
import { type Fields, parseMac, textOf, ToolError } from '../../../index.js';
import { didYouMean, fold, foldWords } from '../../../internal.js';
import { parseSpan } from '../addresses/ip.js';
import { refuse, someOf } from '../core/index.js';
import { addressesOf } from '../model/index.js';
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
} from './site-view.js';

/** A record that a typed name may mean. */
interface Candidate {
  readonly kind: End['kind'];
  readonly name: string;
  readonly otherName?: string;
  readonly ids: readonly unknown[];
  readonly listTool: string;
  readonly end: () => End;
}

const KINDS = new Map<string, End['kind']>([
  ...(['client', 'device', 'network', 'ssid', 'zone'] as const).map(
    (kind) => [kind, kind] as const,
  ),
  ['vlan', 'network'],
  ['wlan', 'ssid'],
  ['wifi', 'ssid'],
]);

const KEYWORDS = new Map([
  ['internet', internetEnd],
  ['gateway', gatewayEnd],
  ['any', anyEnd],
]);

/**
 * The end that a name, id, MAC, address, subnet, range or keyword stands for. A prefix, as in
 * `zone:IoT`, picks among records of one name. Throws `not_found` for none and `invalid` for several.
 */
export function findEnd(view: SiteView, typed: string): End {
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
  const ofKind = candidatesIn(view).filter((each) => !kind || each.kind === kind);
  const visible = ofKind.filter(({ listTool }) => maySee(view, listTool));
  const matches = matching(visible, reference, mac).map((match) => match.end());
  const ends = uniqBy(matches, ({ id }) => id);
  if (ends.length === 0) throw notFound(visible, reference, kind);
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

function candidatesIn(view: SiteView): Candidate[] {
  const { records, model } = view;
  const idsOf = (record: Fields): unknown[] => [record._id, record.external_id, record.legacy_id];
  const named = (record: Fields): Pick<Candidate, 'name' | 'ids'> => ({
    name: textOf(record.name),
    ids: idsOf(record),
  });
  const { devices = [], connected = [], known = [] } = records;
  const stored = new Map([...devices, ...connected, ...known].map((each) => [each.mac, each]));
  return [
    ...model.networks.map((network): Candidate => {
      const record = networkRecord(view, network);
      const vlan = textOf(record.vlan);
      return {
        ...named(record),
        kind: 'network',
        otherName: vlan && `VLAN ${vlan}`,
        listTool: listToolOfNetwork(view, network),
        end: () => networkEnd(view, network),
      };
    }),
    ...(records.wlans ?? []).map((wlan): Candidate => {
      const end = (): End => ssidEnd(view, wlan);
      return { ...named(wlan), kind: 'ssid', listTool: 'list_wlans', end };
    }),
    ...(records.zones ?? []).map((zone): Candidate => {
      const end = (): End => zoneEnd(view, zone);
      return { ...named(zone), kind: 'zone', listTool: 'list_firewall_zones', end };
    }),
    ...[...model.devices, ...model.clients].map((host): Candidate => {
      const record = stored.get(host.mac) ?? {};
      return {
        kind: isDevice(view, host) ? 'device' : 'client',
        name: host.name,
        otherName: textOf(record.hostname),
        ids: [host.mac, record._id],
        listTool: listToolOfHost(view, host),
        end: () => hostEnd(view, host),
      };
    }),
  ];
}

/** An id counts first, then a name, then a host name, then either with other separators. */
function matching(candidates: Candidate[], reference: string, mac?: string): Candidate[] {
  const [exact, loose] = [fold(reference), foldWords(reference)];
  const tests: ((candidate: Candidate) => boolean)[] = [
    ({ ids }) => ids.includes(mac ?? exact) || ids.includes(reference),
    ({ name }) => fold(name) === exact,
    ({ otherName = '' }) => fold(otherName) === exact,
    ({ name, otherName = '' }) => [name, otherName].some((each) => foldWords(each) === loose),
  ];
  for (const test of tests) {
    const found = candidates.filter(test);
    if (found.length > 0) return found;
  }
  return [];
}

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
  const what = kind ?? 'client, device, network, SSID or zone';
  return new ToolError(
    'not_found',
    `No ${what} is called '${reference}'.${hint || ` Name ${ENDS}.`}`,
  );
}
