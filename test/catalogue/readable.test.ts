import { words } from 'es-toolkit/string';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { sampleReads } from '../support/sample-reads.js';
import { startMixedServer, toolsOf } from '../support/whole-catalogue.js';

const REFERENCE =
  /^([0-9a-f]{24}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|([0-9a-f]{2}:){5}[0-9a-f]{2})$/i;
const UNIT =
  /^(bytes|[km]bps|dbm|mhz|pct|percent|percentage|ms|secs|seconds|minutes|hours|days|watts|volts|amps|celsius|lux|packets)$/;
/** Counts, codes and positions, which have no unit. */
const COUNT =
  /^(id|idx|index|num|count|total|returned|matched|rows|port|ports|vlan|channel|channels|state|status|asn|version|errors|dropped|drops|retries|clients|denied|granted|other|online|used|limit|layout|distance|cats|anomalies|amount|level|by|policies|excluded|omitted|roams|disconnects|reconnects|devices|updates|intervals|ok|connected)$/;
/** Documents and suggested calls, which must stay as they are. */
const VERBATIM =
  /^(backup_config|export_config|audit_network_drift|raw|args|arguments|thresholds)$/;
/** A record's own identifiers, and those of things that have no name. */
const NO_REFERENCE = /^(_id|id|mac|bssid|site_id|external_id|floor_id|event_id|change_id)$/;
/** Settings under the console's names, which updates take as they are. */
const SETTINGS =
  /^(get_site_settings|items|expire_number|expire_unit|wan_dhcpv6_pd_size|points|counted_by_console|.*_count_by_.*)$/;

const wordsOf = (field: string) => words(field).map((word) => word.toLowerCase());
const stemOf = (field: string) => wordsOf(field)[0]!.replace(/s$/, '');
const isEpoch = (value) => (value > 1.6e9 && value < 2e9) || (value > 1.6e12 && value < 2e12);

/** What a model could misread in a reply. The rules are the reader's, and know no glossary. */
function faultsIn(value: any, path: string[]): string[] {
  if (typeof value !== 'object' || value === null || VERBATIM.test(path.at(-1)!)) return [];
  if (Array.isArray(value)) return value.flatMap((item) => faultsIn(item, path));
  const fields = Object.keys(value);
  return fields.flatMap((field, index) => {
    const [held] = [value[field]].flat();
    const fault = (kind: string) => [`${[...path, field].join('.')}: ${kind}`];
    if (typeof held === 'object') return faultsIn(value[field], [...path, field]);
    if (typeof held === 'string' && /^\d{4}-\d\d-\d\dT/.test(held))
      return /\+05:30$/.test(held) ? [] : fault("not in the site's zone");
    if (typeof held === 'string' && REFERENCE.test(held)) {
      const isNamed = NO_REFERENCE.test(field)
        ? field !== 'mac' || fields.some((other) => /name$|^model$/i.test(other))
        : fields.some((other) => /names?$/i.test(other) && stemOf(other) === stemOf(field));
      return isNamed ? [] : fault('no name');
    }
    if (typeof held !== 'number' || held === -1) return [];
    if (isEpoch(held) && !wordsOf(field).includes('bytes')) {
      const isos = Object.values(value)
        .flat()
        .map((each) => Date.parse(String(each)));
      return isos.some((time) => time === held || time === held * 1000) ? [] : fault('epoch time');
    }
    if ([...path, field].some((name) => SETTINGS.test(name))) return [];
    const twin = value[fields[index + 1]!] === held ? fields[index + 1]! : '';
    const said = [field, twin].flatMap(wordsOf);
    if (
      said.some((word) => /^[rt]x$/.test(word)) &&
      said.some((word) => /^(bytes|rate)$/.test(word))
    )
      return said.some((word) => /load$|^(attached|device|sent|received)$/.test(word))
        ? []
        : fault('no direction');
    const isPlain =
      wordsOf(field).some((word) => COUNT.test(word)) || (/time$/.test(field) && held === 0);
    return isPlain || said.some((word) => UNIT.test(word)) ? [] : fault('no unit');
  });
}

describe('every read', () => {
  let server;
  let tools;
  const replies = new Map<string, any>();

  beforeAll(async () => {
    server = await startMixedServer({
      tokens: { local: '*|!*@customer-1|!*@customer-2|!*@customer-3' },
    });
    server.simulator.state.network.site.timeZone = 'Asia/Kolkata';
    tools = await toolsOf(server);
    for (const [tool, args] of await sampleReads(tools, (name, args) => server.run(name, args))) {
      // Across several sites, a timeline has no one zone.
      const reply = await server.run(tool, args, tool === 'get_timeline' ? { as: 'local' } : {});
      if (!Buffer.isBuffer(reply)) replies.set(tool, reply);
    }
  });
  afterAll(() => server.close());

  it('shows no bare id, MAC, epoch time or figure', () => {
    const faults = [...replies].flatMap(([tool, reply]) => faultsIn(reply, [tool]));
    expect(replies.size).toBeGreaterThan(100);
    // No source says which way a past session's counters run, or in what unit the cloud gives
    // packet loss. The time of the cloud's list belongs to no site.
    expect([...new Set(faults)]).toEqual([
      'get_client_sessions.rx_bytes: no direction',
      'get_client_sessions.tx_bytes: no direction',
      "list_fleet_sites.checked_at: not in the site's zone",
      'list_isp_metrics.result.packet_loss: no unit',
    ]);
  });

  it('takes where and sort if it is a list, and from and to if it has a time', () => {
    const lacking = tools.flatMap(({ name, effect, inputSchema: { properties } }) => {
      const reply = replies.get(name) ?? [];
      const [row = {}] = Array.isArray(reply)
        ? reply
        : (Object.values(reply).find(Array.isArray) ?? []);
      const hasTime = properties.cursor
        ? Object.entries(row).some(
            ([field, held]) => field.endsWith('_iso') || /^\d{4}-.*T/.test(String(held)),
          )
        : effect === 'read' && (properties.hours ?? properties.hours_back);
      const wanted = [
        ...(properties.cursor ? ['where', 'sort'] : []),
        ...(hasTime ? ['from', 'to'] : []),
      ];
      return wanted
        .filter((argument) => !properties[argument])
        .map((argument) => `${name} ${argument}`);
    });
    expect(lacking).toEqual([]);
  });
});
