import { round } from 'es-toolkit/math';
import { type Fields, periodOf, type ToolCall } from '../../../index.js';
import { HOUR_MS, isoTime } from '../../../internal.js';

/** Times are in milliseconds. */
export interface Window {
  /** How far back from now it starts, for the routes that take no more than that. */
  readonly hours: number;
  readonly from: number;
  readonly to: number;
}

export function lastHours(hours: number, now: Date): Window {
  return { hours, from: now.getTime() - hours * HOUR_MS, to: now.getTime() };
}

/** The call's `from` and `to`, or else the last `hours`. */
export function windowOf(call: Pick<ToolCall, 'now' | 'period'>, hours: number): Window {
  const { from, to } = periodOf(call, hours);
  return { hours: Math.ceil((call.now.getTime() - from) / HOUR_MS) || 1, from, to };
}

export function showWindow({ from, to }: Window): Fields {
  return { hours: round((to - from) / HOUR_MS, 2), from: isoTime(from), to: isoTime(to) };
}
