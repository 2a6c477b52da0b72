import { Injectable } from '@nestjs/common';
import {
  type Fields,
  textOf,
  type TimelineEvent,
  type TimelineEvents,
  type TimelineQuery,
  TimelineSource,
} from '../../../../index.js';
import { HOUR_MS } from '../../../../internal.js';
import { NetworkApi, type SiteApi } from '../../core/index.js';
import { moveOf } from './client-moves.js';
import { ALARMS, EVENTS, readEvents } from './events.js';
import { messageIn, timeOf } from './system-log.js';

/** How the events before Network 10 name a client or device: `User[00:…]`, `AP[80:…]`. */
const BY_MAC = /\b\w+\['?((?:[\da-f]{2}:){5}[\da-f]{2})'?\]/gi;

/** The Network log in the timeline. An alarm is in both lists, and the first gives it its kind. */
@Injectable()
export class LogTimeline {
  constructor(private readonly network: NetworkApi) {}

  @TimelineSource('list_alarms')
  alarms(query: TimelineQuery): Promise<TimelineEvents> {
    return this.read(ALARMS, query);
  }

  @TimelineSource('list_events')
  events(query: TimelineQuery): Promise<TimelineEvents> {
    return this.read(EVENTS, query);
  }

  private async read(routes: typeof EVENTS, query: TimelineQuery): Promise<TimelineEvents> {
    const { controller, from, to, limit } = query;
    const site = this.network.on(controller);
    // The former route counts its hours back from now.
    const hours = Math.max(1, Math.ceil((Date.now() - from) / HOUR_MS));
    const { rows, source, complete } = await readEvents(site, routes, { hours, from, to }, limit);
    const isFormer = source === routes.former;
    const names = isFormer && rows.length > 0 ? await namesByMac(site, query) : undefined;
    const events = rows.map((row): TimelineEvent => {
      const text = messageIn(row).replace(
        BY_MAC,
        (whole, mac: string) => names?.get(mac.toLowerCase()) ?? whole,
      );
      const about = routes === ALARMS ? alarm(text) : classify(row, text);
      return { id: textOf(row.id ?? row._id), at: timeOf(row) ?? NaN, text, ...about };
    });
    if (complete || !isFormer) return { events, more: !complete };
    const gap = `This Network version gives only its latest ${rows.length} entries, which do not reach the period's start.`;
    return { events, gaps: [gap] };
  }
}

type Sort = Pick<TimelineEvent, 'kind' | 'fields' | 'series' | 'continues'>;

const alarm = (text: string): Sort => ({ kind: 'alarm', series: text });

function classify(row: Fields, text: string): Sort {
  const client = moveOf(row);
  if (client) {
    const kind = client.isWired ? 'wired' : 'wifi';
    const { mac } = client;
    return { kind, fields: { mac }, series: mac, continues: client.move !== 'connected' };
  }
  if (row.category === 'SECURITY') return alarm(text);
  return { kind: row.category === 'AUDIT' ? 'admin' : 'network', series: text };
}

async function namesByMac(site: SiteApi, { mayRead }: TimelineQuery): Promise<Map<string, string>> {
  const lists = await Promise.all([
    mayRead('list_known_clients') ? site.classic('list/user') : [],
    mayRead('list_devices') ? site.classic('stat/device') : [],
  ]);
  const named = lists
    .flat()
    .map(({ mac, name, hostname }) => [textOf(mac), textOf(name) || textOf(hostname)] as const);
  return new Map(named.filter(([, name]) => name));
}
