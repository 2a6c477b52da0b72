import { type Fields, textOf, type ToolCall } from '../../../../index.js';
import { hasStatus } from '../../../../internal.js';
import type { Site } from '../../core/index.js';
import { EVENTS, readEvents } from '../../monitoring/logs/events.js';
import { isRouteMissing, slotOf, timeOf } from '../../monitoring/logs/system-log.js';
import { lastHours } from '../../monitoring/window.js';
import { mergeFindings } from './findings.js';
import { optional, readAs, type Reading } from '../reading.js';
import type { Rule } from './rule.js';
import type { SiteClock } from '../site-clock.js';
import { THRESHOLDS } from './thresholds.js';

/** By the start of a log entry's key, which ends in a version such as `_2`. The first that fits counts. */
const OUTAGES = [
  { key: 'NETWORK_WAN_FAILED_TEMPORARY', what: 'dropped briefly', isBrief: true },
  { key: 'NETWORK_WAN_FAILED_MULTIPLE_TIMES', what: 'failed repeatedly' },
  { key: 'NETWORK_WAN_FAILED', what: 'went down' },
  {
    key: 'NETWORK_FAILED_OVER_TO_BACKUP_WAN_TEMPORARY',
    what: 'failed over briefly',
    isBrief: true,
  },
  { key: 'NETWORK_FAILED_OVER_TO_BACKUP', what: 'failed over' },
  // Earlier firmware logs going down and coming back alike.
  { key: 'EVT_GW_WANTransition', what: 'changed its state', isBrief: true },
];

/** The WAN outages of the last day, latest first. */
export function readOutages(
  site: Site,
  call: ToolCall,
  clock: Promise<SiteClock>,
): Promise<Reading> {
  const read = async (): Promise<Reading> => {
    const window = lastHours(THRESHOLDS.window_hours, call.now);
    const routes = { ...EVENTS, filter: { categories: ['INTERNET_AND_WAN'] } };
    const [log, format] = await Promise.all([
      readEvents(site, routes, window, THRESHOLDS.log_rows),
      clock,
    ]);
    return { status: 'ok', rows: outagesIn(log.rows, format), capped: !log.complete };
  };
  // A release whose log has other categories may refuse this one.
  const isMissing = (error: unknown): boolean => isRouteMissing(error) || hasStatus(error, 400);
  return readAs(call, ['list_events'], optional(read, isMissing));
}

export function outagesIn(log: readonly Fields[], clock: SiteClock): Fields[] {
  return log.flatMap((row) => {
    const kind = OUTAGES.find(({ key }) => textOf(row.key ?? row.event).startsWith(key));
    const named = (slot: string): string => textOf(slotOf(row, slot).name);
    if (!kind) return [];
    const wan = named('WAN_NAME') || named('WAN_ID') || 'A WAN';
    return [{ ...kind, wan, time: clock(timeOf(row) ?? NaN), duration: named('DURATION') }];
  });
}

export const OUTAGE_RULE: Rule = {
  id: 'wan.outages',
  source: 'outages',
  confidence: 'high',
  limitation: 'A fault of the modem and one of the provider look alike.',
  find: (outages) =>
    mergeFindings(
      outages.map(({ wan, what, time, duration, isBrief }) => ({
        severity: isBrief && outages.length < THRESHOLDS.brief_outages ? 'info' : 'warning',
        subject: textOf(wan),
        facts: [
          `${textOf(wan)} ${textOf(what)} at ${textOf(time)}${duration ? ` (${textOf(duration)})` : ''}`,
        ],
        inferred:
          'An internet line was interrupted. Check the modem, and give the provider these times.',
        next: [{ tool: 'get_wan_status' }],
      })),
    ),
};
