import { clamp } from 'es-toolkit/math';
import { Arg, type Fields, Tool, type ToolCall } from '../../../../index.js';
import { NetworkApi, NetworkArea } from '../../core/index.js';
import { WindowArgs } from '../report-args.js';
import { showWindow, type Window, windowOf } from '../window.js';
import {
  ALARMS,
  EVENTS,
  readArchivedAlarms,
  readEvents,
  showEvent,
  type SourcedLog,
} from './events.js';
import { MAX_LOG_ROWS } from './system-log.js';

const DEEPEST = 20_000;
const ROWS = ['id', '_id', 'time', 'key', 'category', 'subsystem', 'severity', 'message'];

class AlarmArgs extends WindowArgs {
  @Arg.flag('Older firmware only') archived: boolean = false;
}

@NetworkArea('observability')
export class LogTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'list_events',
    effect: 'read',
    description:
      'List the Network log, latest first: connections, outages, admin activity. For critical entries alone use list_alarms.',
    keywords: 'system history what happened disconnects audit overnight yesterday logins syslog',
    rows: ROWS,
    rowsKey: 'events',
  })
  async events(args: WindowArgs, call: ToolCall): Promise<Fields> {
    const window = windowOf(call, args.hours);
    const log = await readEvents(
      this.network.on(args.controller),
      EVENTS,
      window,
      depthFor(call.rowsNeeded),
    );
    return report('events', log, window);
  }

  @Tool({
    name: 'list_alarms',
    effect: 'read',
    description:
      'List the critical entries of the Network log, latest first. For intrusions use list_threat_detections.',
    keywords: 'alerts warnings errors problems notifications',
    rows: ROWS,
    rowsKey: 'alarms',
  })
  async alarms(args: AlarmArgs, call: ToolCall): Promise<Fields> {
    const site = this.network.on(args.controller);
    const window = windowOf(call, args.hours);
    const log = await (args.archived
      ? readArchivedAlarms(site, window, depthFor(call.rowsNeeded))
      : readEvents(site, ALARMS, window, depthFor(call.rowsNeeded)));
    return report('alarms', log, window);
  }
}

/** A cursor leads beyond the rows that are usually read. A search stays within them. */
function depthFor(rowsNeeded: number): number {
  return rowsNeeded === Infinity ? MAX_LOG_ROWS : clamp(rowsNeeded, MAX_LOG_ROWS, DEEPEST);
}

function report(key: string, log: SourcedLog, window: Window): Fields {
  const { source, total, complete } = log;
  const rows = log.rows.map(showEvent);
  return {
    source,
    window: showWindow(window),
    window_fully_read: complete,
    note: complete
      ? undefined
      : `Only the latest ${log.rows.length} rows were read. Without search, next_cursor leads to as many as ${DEEPEST}.`,
    total,
    returned: rows.length,
    more_available: !complete,
    [key]: rows,
  };
}
