import { DAY_MS, HOUR_MS } from '../../common/time/duration.js';
import { type Fields, recordsIn, textOf } from '../../common/json.js';
import type { SimulatedRequest } from '../simulated-app.js';
import type { CloudConsole } from './cloud-console.js';
import { sitesOf } from './console-report.js';
import { cloudError } from './errors.js';

const INTERVALS = new Map([
  ['5m', { stepMs: 300_000, keptMs: DAY_MS }],
  ['1h', { stepMs: HOUR_MS, keptMs: 30 * DAY_MS }],
]);

/** Each site's line is steady, but for a slow period now and then. One that is offline has none. */
export function ispMetrics(
  consoles: readonly CloudConsole[],
  { params, body }: SimulatedRequest,
): Fields {
  const interval = INTERVALS.get(params.type ?? '');
  if (!interval) throw cloudError(400, 'parameter_invalid', 'invalid metric type');
  const asked = recordsIn(body.sites);
  const found = asked.flatMap((query) => {
    const owner = consoles.find(({ id }) => id === query.hostId);
    return owner && sitesOf(owner).some(({ id }) => id === query.siteId) ? { query, owner } : [];
  });
  if (found.length === 0) throw cloudError(502);
  const metrics = found.map(({ query, owner }) => ({
    metricType: params.type,
    periods: owner.online ? periods(query, interval) : [],
    hostId: query.hostId,
    siteId: query.siteId,
  }));
  if (found.length === asked.length) return { metrics };
  return { metrics, status: 'partialSuccess', message: 'some sites are not accessible' };
}

function periods(query: Fields, { stepMs, keptMs }: { stepMs: number; keptMs: number }): Fields[] {
  const now = Date.now();
  const from = Math.max(Date.parse(textOf(query.beginTimestamp)) || 0, now - keptMs);
  const to = Math.min(Date.parse(textOf(query.endTimestamp)) || now, now);
  const rows: Fields[] = [];
  for (let step = Math.ceil(from / stepMs); step * stepMs <= to; step++) {
    const isSlow = step % 12 === 0;
    const wan = {
      avgLatency: isSlow ? 40 : 10,
      maxLatency: isSlow ? 180 : 14,
      packetLoss: isSlow ? 2 : 0,
      download_kbps: 500_000,
      upload_kbps: 100_000,
      uptime: 100,
      downtime: 0,
      ispAsn: '64500',
      ispName: 'Example Fibre',
    };
    rows.push({ data: { wan }, metricTime: new Date(step * stepMs).toISOString(), version: '1' });
  }
  return rows;
}
