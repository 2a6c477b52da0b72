import {
  Arg,
  type Change,
  ControllerArgs,
  type Fields,
  Tool,
  type ToolCall,
  WriteArgs,
} from '../../../index.js';
import { macOf } from '../clients/clients.js';
import { formats, NetworkApi, NetworkArea, settingChange, type Site } from '../core/index.js';
import * as ip from '../addresses/ip.js';
import { RowLimit, WindowArgs } from '../monitoring/report-args.js';
import { showWindow, windowOf } from '../monitoring/window.js';
import { readDetections } from './detections.js';
import {
  IPS_KEY,
  modeOf,
  showThreatSettings,
  storedMode,
  threatSettings,
} from './threat-settings.js';

const ENDS = ['src_ip', 'src_mac', 'dst_ip', 'dst_mac'];

class SetArgs extends WriteArgs {
  @Arg.flag() enabled!: boolean;
  @Arg.choice(['', 'ids', 'ips'], 'ids alerts, ips blocks') mode: string = '';
  @Arg.list('string', 'Replaces the list') signature_categories: string[] | null = null;
  @Arg.clear(['signature_categories']) clear?: string[];
}

class DetectionArgs extends WindowArgs {
  @RowLimit() override limit: number = 100;
  @Arg.text('IP, MAC or name at either end') client: string = '';
}

@NetworkArea('threat_management', threatSettings)
export class ThreatTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'get_threat_management',
    effect: 'read',
    description: 'Show the intrusion detection (IDS/IPS) mode, signature categories and networks.',
    keywords: 'security suricata prevention cybersecure',
  })
  async get(args: ControllerArgs): Promise<Fields> {
    return showThreatSettings(await this.network.on(args.controller).get(threatSettings, IPS_KEY));
  }

  @Tool({
    name: 'set_threat_management',
    effect: 'destructive',
    description: 'Switch intrusion detection or prevention on or off, and choose its signatures.',
    keywords: 'security ids ips suricata enable disable',
  })
  async set(args: SetArgs): Promise<Change> {
    const site = this.network.on(args.controller);
    const record = await site.get(threatSettings, IPS_KEY);
    const usual = modeOf(record) === 'off' ? 'ids' : modeOf(record);
    const mode = args.enabled ? args.mode || usual : 'off';
    const step = await site.updateStep(threatSettings, record, {
      ips_mode: storedMode(record, mode),
      enabled_categories: args.clear ? [] : (args.signature_categories ?? undefined),
    });
    const change = settingChange(`Set threat management to ${mode}`, step, showThreatSettings);
    const [before, after] = [record, { ...record, ...step.after }].map(showThreatSettings);
    return { ...change, dryRun: { ...change.dryRun, before, after } };
  }

  @Tool({
    name: 'list_threat_detections',
    effect: 'read',
    description:
      'List intrusion (IDS/IPS) and honeypot hits with source, destination and signature, latest first.',
    keywords:
      'security attacks ids ips alerts malware hacked blocked intruders break in suspicious',
    rows: ['*'],
    rowsKey: 'detections',
  })
  async detections(args: DetectionArgs, call: ToolCall): Promise<Fields> {
    const client_filter = await endOf(this.network.on(args.controller), args.client);
    const window = windowOf(call, args.hours);
    const { rows, sources } = await readDetections(this.network.on(args.controller), window);
    const matched = client_filter
      ? rows.filter((row) => ENDS.some((end) => row[end] === client_filter))
      : rows;
    const gaps = sources
      .filter(({ fully_read }) => !fully_read)
      .map(({ source, error }) => error ?? `${source} holds more rows than were read.`);
    return {
      warning: gaps.length > 0 ? `Detections may be missing. ${gaps.join(' ')}` : undefined,
      complete: gaps.length === 0,
      window: showWindow(window),
      client_filter,
      sources,
      matched: matched.length,
      returned: matched.length,
      detections: matched,
    };
  }
}

/** A client's MAC, or an address as it is: it may be an attacker's, which no client has. */
async function endOf(site: Site, typed: string): Promise<string | null> {
  if (typed.trim() === '') return null;
  return ip.parseSpan(typed) ? formats.ipAddress(typed, 'client') : macOf(site, typed);
}
