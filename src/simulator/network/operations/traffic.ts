import { countBy } from 'es-toolkit/array';
import { range, sumBy } from 'es-toolkit/math';
import { HOUR_MS } from '../../../common/time/duration.js';
import { type Fields, itemsIn, leavesOf, numberOf, textOf, valueAt } from '../../../common/json.js';
import type { Row, SimulatedRequest } from '../../simulated-app.js';
import { RuleRefusal } from '../replies.js';
import { spread } from '../seed/values.js';
import type { ClassicRoute, SiteRoute } from '../site-routes.js';
import type { Site } from '../site.js';

export const CATEGORIES = [
  { id: 4, name: 'Media streaming services' },
  { id: 20, name: 'Network protocols' },
];

export const APPLICATIONS = [
  { category: 4, application: 112, name: 'Youtube' },
  { category: 4, application: 130, name: 'Spotify' },
  { category: 20, application: 185, name: 'SSL/TLS' },
];

/** Each interval's length in minutes, and for how many hours a console keeps it. */
const INTERVALS: Record<string, readonly [number, number] | undefined> = {
  '5minutes': [5, 24],
  hourly: [60, 168],
  daily: [1440, 2160],
};

/** Asked for no action, the console gives the blocked flows. */
export function isFlowWanted(flow: Row, query: Fields): boolean {
  const [actions, macs] = [itemsIn(query.action), itemsIn(query.source_mac)];
  const text = textOf(query.search_text).toLowerCase();
  return (
    ('ips' in flow || !itemsIn(query.policy_type).includes('INTRUSION_PREVENTION')) &&
    (actions.length > 0 ? actions : ['blocked']).includes(flow.action) &&
    (macs.length === 0 || macs.includes(valueAt(flow, 'source.mac'))) &&
    leavesOf(flow).join().toLowerCase().includes(text)
  );
}

function usageOf(site: Site): { total_usage_by_app: Row[]; client_usage_by_app: Row[] } {
  const users = site.connectedUsers();
  const usage = (seeds: number[]): Row[] =>
    APPLICATIONS.map(({ category, application }) => {
      const bytes_received = sumBy(seeds, (seed) => spread(seed + application, 1e6, 9e8));
      const bytes_transmitted = sumBy(seeds, (seed) => spread(seed * application, 1e5, 4e7));
      const total_bytes = bytes_received + bytes_transmitted;
      return { application, category, bytes_received, bytes_transmitted, total_bytes };
    });
  return {
    total_usage_by_app: usage(range(users.length)),
    client_usage_by_app: users.map(({ mac, name, hostname }, index) => ({
      client: { mac, name, hostname },
      usage_by_app: usage([index]),
    })),
  };
}

function flowSummary(site: Site): Fields {
  const risksOf = (action: string): Fields =>
    countBy(
      site.rows('traffic-flows').filter((flow) => flow.action === action),
      ({ risk }) => textOf(risk),
    );
  return {
    allowed_count_by_risk: risksOf('allowed'),
    blocked_count_by_risk: risksOf('blocked'),
    top_all_traffic_by_application: usageOf(site).total_usage_by_app.map((usage) => ({
      application_id: usage.application,
      category_id: usage.category,
      bytes: usage.total_bytes,
    })),
  };
}

/** A row holds only the `attrs` that are asked for, `time` among them. */
function report(site: Site, { params, body }: SimulatedRequest): Row[] {
  const [interval = '', subject = ''] = textOf(params.report).split('.');
  const [minutes, keptHours] = INTERVALS[interval] ?? [];
  if (!minutes || !keptHours) throw new RuleRefusal('InvalidObject');
  const step = minutes * 60_000;
  const end = numberOf(body.end) ?? Date.now();
  const start = Math.max(numberOf(body.start) ?? 0, Date.now() - keptHours * HOUR_MS);
  const oid = body.mac ?? site.id;
  return range(Math.ceil(start / step), Math.floor(end / step)).map((slot) => {
    const figures = itemsIn(body.attrs).map((attr, index) => {
      const name = textOf(attr);
      const [low, high] = name.endsWith('bytes') ? [minutes * 1e5, minutes * 2e7] : [1, 20];
      const figure = name === 'signal' ? spread(slot, -70, -50) : spread(slot + index, low, high);
      return [name, name === 'time' ? slot * step : figure] as const;
    });
    return { o: subject, oid, [subject]: oid, ...Object.fromEntries(figures) };
  });
}

export const reportRoutes: ClassicRoute[] = [['SEARCH', 'stat/report/:report', report]];

export const trafficRoutes: SiteRoute[] = [
  ['GET', 'traffic', usageOf],
  ['GET', 'traffic-flow-latest-statistics', flowSummary],
  [
    'GET',
    'aggregated-dashboard',
    (site, { query }) => ({
      dashboard_meta: {
        start_timestamp: Date.now() - Number(query.get('historySeconds')) * 1000,
        end_timestamp: Date.now(),
        widgets: ['most_active_clients'],
      },
      most_active_clients: {
        total_bytes: sumBy(usageOf(site).total_usage_by_app, (usage) => Number(usage.total_bytes)),
      },
    }),
  ],
];
