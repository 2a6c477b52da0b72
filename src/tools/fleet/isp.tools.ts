import { Injectable } from '@nestjs/common';
import { sortBy } from 'es-toolkit/array';
import { mean, round, sum } from 'es-toolkit/math';
import { DAY_MS } from '../../common/time/duration.js';
import { ToolError } from '../../common/errors.js';
import {
  type Fields,
  fieldsIn,
  isoTime,
  numberOf,
  recordsIn,
  textOf,
  valueAt,
} from '../../common/json.js';
import { Fleet } from '../../unifi/fleet/fleet.js';
import { SiteManager } from '../../unifi/fleet/site-manager.js';
import { periodOf } from '../args/period.js';
import { HostTools } from '../catalogue/tool-definition.js';
import { Tool } from '../catalogue/tool.decorator.js';
import type { Invocation } from '../invocation.js';
import { IspMetricsArgs } from './fleet-args.js';
import { FleetScope, type FleetSite } from './fleet-scope.js';
import { batchesOf, gather, resultOf } from './gather.js';

const DEFAULT_HOURS = 24;
const KEPT_MS = 30 * DAY_MS;
/** A month of hours for this many sites is about 3 MB. */
const SITES_IN_REQUEST = 20;
/** Up to here, a period is read in five-minute steps. */
const SHORT_PERIOD_MS = DAY_MS / 4;

@HostTools('anyone')
@Injectable()
export class IspTools {
  constructor(
    private readonly fleet: Fleet,
    private readonly siteManager: SiteManager,
    private readonly scope: FleetScope,
  ) {}

  @Tool({
    name: 'list_isp_metrics',
    effect: 'read',
    description:
      "Sum up each cloud site's internet line over a period (default: the last day): latency, packet loss, uptime and speed.",
    keywords: 'site manager msp customers wan provider quality slow outage',
    rows: ['*'],
  })
  async list(args: IspMetricsArgs, call: Invocation): Promise<Fields[] | Fields> {
    const { sites, gap } = await this.scope.sitesFor(call, args.controller);
    if (args.series && sites.length > 1)
      throw new ToolError('invalid', "A series is for one site. Name it in 'controller'.");
    const { from, to } = periodOf(call, DEFAULT_HOURS);
    const age = call.now.getTime() - from;
    const interval = age <= DAY_MS && to - from <= SHORT_PERIOD_MS ? '5m' : '1h';
    const period = { beginTimestamp: isoTime(from), endTimestamp: isoTime(to) };
    const { rows, gaps } = await gather(
      batchesOf(sites, SITES_IN_REQUEST),
      async ({ account, batch }) => {
        const failure = this.fleet.failures.get(account);
        if (failure) throw new ToolError('console', failure);
        const asked = batch.map(idsOf).filter(({ siteId }) => siteId !== undefined);
        const queries = asked.map((ids) => ({ ...ids, ...period }));
        const metrics =
          queries.length > 0 ? await this.siteManager.ispMetrics(account, interval, queries) : [];
        return batch.flatMap((site) => rowsOf(site, metrics, args.series));
      },
      ({ batch }, error) =>
        `${batch[0]?.controller} to ${batch.at(-1)?.controller}: ${error.message}`,
    );
    const tooOld = age > KEPT_MS + DAY_MS ? 'The cloud may keep only the last 30 days.' : undefined;
    const about = { from: period.beginTimestamp, to: period.endTimestamp, interval };
    return resultOf(rows, [gap, ...gaps, tooOld], about);
  }
}

function idsOf({ console, site }: FleetSite): { hostId: string; siteId?: string } {
  const siteId = console.reported?.sites.find(({ name }) => name === site)?.id;
  return { hostId: console.hostId, siteId };
}

function rowsOf(site: FleetSite, metrics: readonly Fields[], asSeries: boolean): Fields[] {
  const { controller } = site;
  const { hostId, siteId } = idsOf(site);
  const own = metrics.filter((each) => each.hostId === hostId && each.siteId === siteId);
  const periods = sortBy(
    own.flatMap((each) => recordsIn(each.periods)),
    [({ metricTime }) => Date.parse(textOf(metricTime))],
  );
  if (periods.length === 0) return [{ controller, problem: 'The cloud has no measurements.' }];
  if (!asSeries) return [{ controller, ...summaryOf(periods), intervals: periods.length }];
  return periods.map((each) => ({ controller, time: each.metricTime, ...summaryOf([each]) }));
}

/** The document gives no units for packet loss and downtime, so their names claim none. */
function summaryOf(periods: readonly Fields[]): Fields {
  const lines = periods.map((each) => fieldsIn(valueAt(each, 'data.wan')));
  const figure = (field: string, join: (values: number[]) => number): number | undefined => {
    const values = lines.flatMap((line) => numberOf(line[field]) ?? []);
    return values.length > 0 ? round(join(values), 2) : undefined;
  };
  return {
    isp: lines.at(-1)?.ispName,
    latency_ms: figure('avgLatency', mean),
    max_latency_ms: figure('maxLatency', (values) => Math.max(...values)),
    packet_loss: figure('packetLoss', mean),
    uptime_percent: figure('uptime', mean),
    downtime: figure('downtime', sum),
    download_kbps: figure('download_kbps', mean),
    upload_kbps: figure('upload_kbps', mean),
  };
}
