import { pick } from 'es-toolkit/object';
import {
  Arg,
  type Change,
  ControllerArgs,
  type Fields,
  fieldsIn,
  ListArgs,
  Period,
  textOf,
  Tool,
  type ToolCall,
  ToolError,
  WriteArgs,
} from '../../../index.js';
import { highestFirst, NetworkApi, NetworkArea, stepOf } from '../core/index.js';
import { findGateway, labelOf } from '../devices/devices.js';
import { readWanLinks, wanSummary } from '../wan/wan-links.js';
import { bytesOf, lastTestedWan } from './figures.js';
import { firstRows, TopTenArgs } from './report-args.js';
import { readSpeedTests, speedTest, wanToTest } from './speed-tests.js';

class SpeedTestArgs extends WriteArgs {
  @Arg.text('Default: the one in use') wan_name: string = '';
}

@Period()
class ResultArgs extends TopTenArgs {
  @Arg.text() wan_name: string = '';
}

@NetworkArea('observability', speedTest)
export class HealthTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'get_site_health',
    effect: 'read',
    description:
      'Show the status and key figures of the wan, www, lan, wlan and vpn subsystems. To find a fault use diagnose_site.',
    keywords: 'overview internet up down ok working fine',
    rows: ['*'],
  })
  async health(args: ListArgs): Promise<Fields[]> {
    const site = this.network.on(args.controller);
    const health = await site.classic('stat/health');
    const { uptime_stats } = health.find(({ subsystem }) => subsystem === 'wan') ?? {};
    // The gateway's large record is read only where the figures could be of either WAN.
    if (Object.keys(fieldsIn(uptime_stats)).length < 2) return health;
    const [links, gateway = {}] = await Promise.all([readWanLinks(site), findGateway(site)]);
    const { active_wan, wans } = wanSummary(links);
    const added = new Map<unknown, Fields>([
      ['wan', { active_wan, wans }],
      ['www', { active_wan, speedtest_wan: lastTestedWan(gateway, links) }],
    ]);
    return health.map((entry) => ({ ...entry, ...added.get(entry.subsystem) }));
  }

  @Tool({
    name: 'get_wan_status',
    effect: 'read',
    description:
      'Show which internet uplinks are up and which is in use, with public IP and provider.',
    keywords: 'isp outage online external address down working failover',
  })
  async wan(args: ControllerArgs): Promise<Fields> {
    const site = this.network.on(args.controller);
    const [health, links] = await Promise.all([site.classic('stat/health'), readWanLinks(site)]);
    const wan = health.find(({ subsystem }) => subsystem === 'wan');
    return { subsystem: 'wan', status: 'unknown', ...wan, ...wanSummary(links) };
  }

  @Tool({
    name: 'trigger_speedtest',
    effect: 'write',
    description: 'Start an internet speed test. Read it a minute later with get_speedtest_results.',
    keywords: 'run bandwidth isp slow measure fast connection',
  })
  async startSpeedTest({ controller, wan_name }: SpeedTestArgs): Promise<Change> {
    const site = this.network.on(controller);
    const gateway = await findGateway(site);
    if (!gateway) throw new ToolError('unsupported', 'A speed test needs a UniFi gateway.');
    const wan = await wanToTest(site, wan_name);
    const isStandby = wan !== undefined && !wan.in_use;
    const target = { id: textOf(gateway.mac), name: labelOf(gateway) };
    const body = wan_name && wan ? { interface_name: wan.ifname } : { cmd: 'speedtest' };
    return {
      summary: `Run a speed test on '${target.name}'${wan ? ` over '${wan.name}'` : ''}`,
      steps: [stepOf(speedTest, target, body)],
      warnings: isStandby
        ? [
            'Some firmware tests the WAN in use instead. get_speedtest_results names the one tested.',
          ]
        : [],
      dryRun: { would_apply: { action: 'speedtest' } },
      result: ({ reply }) => ({ started: true, wan: wan?.name, ...fieldsIn(reply) }),
    };
  }

  @Tool({
    name: 'get_speedtest_results',
    effect: 'read',
    description: 'List past internet speed tests in Mbit/s, latest first.',
    keywords: 'bandwidth download upload ping isp history fast connection',
    rows: ['time', 'wan', 'xput_up', 'xput_download', 'latency', 'server'],
  })
  speedTests({ controller, wan_name }: ResultArgs, { now }: ToolCall): Promise<Fields[]> {
    return readSpeedTests(this.network.on(controller), wan_name, now);
  }

  @Tool({
    name: 'list_top_talkers',
    effect: 'read',
    description:
      'Rank connected clients by the bytes moved since they connected. For a span of time use get_usage_history.',
    keywords: 'bandwidth hog usage most data heavy who using biggest users internet',
    rows: ['*'],
  })
  async topTalkers(args: TopTenArgs): Promise<Fields[]> {
    const connected = await this.network.on(args.controller).classic('stat/sta');
    const counted = connected.map((client) => {
      const { tx_bytes, rx_bytes } = bytesOf(client);
      return { client, tx_bytes, rx_bytes, total_bytes: tx_bytes + rx_bytes };
    });
    return firstRows(highestFirst(counted, 'total_bytes'), args).map(({ client, ...bytes }) =>
      Object.assign(pick(client, ['mac', 'name', 'hostname', 'ip']), bytes),
    );
  }
}
