import { ConsoleError, type Fields } from '../../../../index.js';
import type { SiteApi } from '../../core/index.js';
import { readDetections } from '../../threats/detections.js';
import { ALARMS, readEvents } from '../logs/events.js';
import { isRouteMissing } from '../logs/system-log.js';
import { lastHours } from '../window.js';
import { type Source, THRESHOLDS } from './rule.js';

/** How one read went. `unsupported` is a route that this firmware lacks, which is no fault. */
export interface Reading {
  readonly status: 'ok' | 'partial' | 'unsupported' | 'failed';
  readonly rows?: readonly Fields[];
  /** The log holds more rows than were read. */
  readonly capped?: boolean;
  readonly error?: string;
}

export type Evidence = Readonly<Record<Source, Reading>>;

export async function gatherEvidence(site: SiteApi, now: Date): Promise<Evidence> {
  const window = lastHours(THRESHOLDS.window_hours, now);
  const list = async (path: string): Promise<Reading> => ({
    status: 'ok',
    rows: await site.classic(path),
  });
  const alarmLog = async (): Promise<Reading> => {
    const { rows, complete } = await readEvents(site, ALARMS, window, THRESHOLDS.log_rows);
    return { status: 'ok', rows, capped: !complete };
  };
  const threatLogs = async (): Promise<Reading> => {
    const { rows, sources, failures } = await readDetections(site, window, THRESHOLDS.log_rows);
    return {
      status: failures.every(isRouteMissing) ? 'ok' : 'partial',
      rows,
      capped: sources.some(({ ok, fully_read }) => ok && !fully_read),
      error: sources.find(({ ok }) => !ok)?.error,
    };
  };
  const [devices, health, clients, alarms, threats] = await Promise.all([
    list('stat/device').catch(failed),
    list('stat/health').catch(failed),
    list('stat/sta').catch(failed),
    alarmLog().catch(failedUnlessMissing),
    threatLogs().catch(failedUnlessMissing),
  ]);
  return { devices, health, clients, alarms, threats };
}

function failed(error: unknown): Reading {
  if (error instanceof ConsoleError) return { status: 'failed', error: error.message };
  throw error;
}

function failedUnlessMissing(error: unknown): Reading {
  return { ...failed(error), ...(isRouteMissing(error) && { status: 'unsupported' }) };
}
