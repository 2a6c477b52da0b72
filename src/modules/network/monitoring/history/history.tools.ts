import { IsOptional } from 'class-validator';
import { sumBy } from 'es-toolkit/math';
import { pick } from 'es-toolkit/object';
import {
  Arg,
  ControllerArgs,
  type Fields,
  ListArgs,
  numberOf,
  Period,
  Tool,
  type ToolCall,
  ToolError,
} from '../../../../index.js';
import { fitsReply } from '../../../../internal.js';
import { needs, NetworkApi, NetworkArea } from '../../core/index.js';
import { windowOf } from '../window.js';
import { gapIn, intervalFor, readReport, subjectOf } from './reports.js';

// The console picks the rows, so that they match the totals.
@Period(null)
class HistoryArgs extends ListArgs {
  @Arg.integer('', { min: 1, max: 8784 }) hours: number = 24;
  @IsOptional() @Arg.choice(['5minutes', 'hourly', 'daily']) interval?: string;
  @Arg.text('MAC or name') client_mac: string = '';
  @Arg.text('AP or gateway, by MAC or name') device_mac: string = '';
}

@Period(null)
class DashboardArgs extends ControllerArgs {
  @Arg.integer('', { min: 1, max: 744 }) hours: number = 24;
  @Arg.list('string', 'Only these') sections: string[] = [];
}

@NetworkArea('history')
export class UsageHistoryTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'get_usage_history',
    effect: 'read',
    description:
      'Show traffic over time, with totals, for the site or one client, access point or gateway.',
    keywords:
      'bandwidth data used yesterday week month trend graph report signal how much gigabytes consumption',
    rows: ['*'],
  })
  async history(args: HistoryArgs, call: ToolCall): Promise<Fields> {
    const site = this.network.on(args.controller);
    const subject = await subjectOf(site, args.client_mac.trim(), args.device_mac.trim());
    const window = windowOf(call, args.hours);
    const interval = args.interval ?? intervalFor(window.hours);
    const result = await readReport(site, subject, interval, window);
    const counters = new Set(result.flatMap(Object.keys).filter((key) => key.endsWith('bytes')));
    const totals = [...counters].map(
      (key) => [key, Math.round(sumBy(result, (row) => numberOf(row[key]) ?? 0))] as const,
    );
    const first_time = result[0]?.time;
    const gap = call.period && gapIn(window, interval, numberOf(first_time));
    return { result, interval, first_time, totals: Object.fromEntries(totals), ...gap };
  }

  @Tool({
    name: 'get_dashboard',
    effect: 'read',
    description:
      "Show the console's dashboard: Wi-Fi experience, activity and the busiest clients.",
    keywords: 'overview widgets summary score satisfaction',
  })
  async dashboard({ controller, hours, sections }: DashboardArgs, call: ToolCall): Promise<Fields> {
    const { from, to } = windowOf(call, hours);
    if (to < call.now.getTime())
      throw new ToolError(
        'unsupported',
        "The dashboard always ends now. Leave 'to' out, or use get_usage_history.",
      );
    const query = { historySeconds: Math.ceil((to - from) / 1000) };
    const read = this.network.on(controller).record('v2', 'aggregated-dashboard', query);
    const all = await needs('Network 9', read);
    const names = Object.keys(all);
    const asked = sections.map((section) => section.trim().toLowerCase()).filter(Boolean);
    const unknown = asked.find((section) => !names.includes(section));
    if (unknown) {
      throw new ToolError('not_found', `No section '${unknown}'. There are: ${names.join(', ')}.`);
    }
    return smallestSections(asked.length > 0 ? pick(all, asked) : all);
  }
}

/**
 * A dashboard can run to megabytes, so its largest sections are left out, and the reply names them.
 */
function smallestSections(sections: Fields): Fields {
  const sizeOf = (name: string): number => JSON.stringify(sections[name]).length;
  const kept = Object.keys(sections).sort((a, b) => sizeOf(a) - sizeOf(b));
  const omitted: string[] = [];
  const note = 'Ask for these sections alone, or for fewer hours.';
  const reply = (): Fields => ({
    ...pick(sections, kept),
    ...(omitted.length > 0 && { complete: false, omitted, note }),
  });
  while (kept.length > 0 && !fitsReply(reply())) omitted.push(...kept.splice(-1));
  return reply();
}
