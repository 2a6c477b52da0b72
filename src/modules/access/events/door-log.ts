import { countBy, groupBy } from 'es-toolkit/array';
import { type Fields, periodOf, textOf, type ToolCall } from '../../../index.js';
import type { AccessClient } from '../access-client.js';
import type { Listing } from '../listing.js';
import { DoorLocator } from './door-locator.js';
import { readLogEntry } from './log-entry.js';

export interface LogSearch {
  readonly hours_back: number;
  readonly door_id?: string;
  readonly result?: string;
}

/** Latest first. Access cannot filter by door or outcome, so pages are read until enough match. */
export async function readDoorLog(
  access: AccessClient,
  { hours_back, door_id = '', result }: LogSearch,
  call: Pick<ToolCall, 'now' | 'period' | 'rowsNeeded'>,
): Promise<Listing> {
  const { from, to } = periodOf(call, hours_back);
  const locator = await DoorLocator.load(access, door_id);
  const search = {
    topic: 'door_openings',
    since: Math.floor(from / 1000),
    until: Math.ceil(to / 1000),
  };
  const events: Fields[] = [];
  let doubtful = 0;
  const { gaps } = await access.searchLog(search, (hits) => {
    for (const entry of hits.map(readLogEntry)) {
      if (result && entry.result !== result) continue;
      // Access takes whole seconds.
      if (call.period && (Number(entry.timestamp) < from || Number(entry.timestamp) > to)) continue;
      const event = locator.place(entry);
      if (event) events.push(event);
      else if (locator.isInDoubt(entry)) doubtful++;
    }
    return events.length >= call.rowsNeeded;
  });
  events.sort((a, b) => Number(b.timestamp) - Number(a.timestamp));
  const doubt = `Entries that could not be put at a door are left out (${doubtful}). Ask without door_id to see them.`;
  return { rows: events, gaps: doubtful > 0 ? [...gaps, doubt] : gaps };
}

export function summarize(events: readonly Fields[]): Fields {
  const { granted = 0, denied = 0 } = countBy(events, ({ result }) => textOf(result));
  return {
    total: events.length,
    granted,
    denied,
    other: events.length - granted - denied,
    by_door: tally(events, 'door_id', 'door_name'),
    by_user: tally(events, 'user_id', 'user_name'),
  };
}

function tally(events: readonly Fields[], idKey: string, nameKey: string): Fields[] {
  return Object.values(groupBy(events, (event) => `id ${textOf(event[idKey])}`))
    .map((group) => ({
      [idKey]: group[0]?.[idKey],
      [nameKey]: group[0]?.[nameKey],
      total: group.length,
      denied: group.filter(({ result }) => result === 'denied').length,
    }))
    .sort((a, b) => b.total - a.total);
}
