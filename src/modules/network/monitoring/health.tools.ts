import { pick } from 'es-toolkit/object';
import {
  type Change,
  ControllerArgs,
  type Fields,
  fieldsIn,
  ListArgs,
  textOf,
  Tool,
  type ToolCall,
  ToolError,
  WriteArgs,
} from '../../../index.js';
import { highestFirst, NetworkApi, NetworkArea, stepOf } from '../core/index.js';
import { deviceCommand } from '../devices/device-commands.js';
import { findGateway, labelOf } from '../devices/devices.js';
import { bytesOf } from './figures.js';
import { firstRows, TopTenArgs } from './report-args.js';

const speedTest = deviceCommand('trigger_speedtest', 'A speed test changes no setting.');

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
  health(args: ListArgs): Promise<Fields[]> {
    return this.network.on(args.controller).classic('stat/health');
  }

  @Tool({
    name: 'get_wan_status',
    effect: 'read',
    description: 'Show whether the internet uplink is up, with its public IP and provider.',
    keywords: 'isp outage online external address down working',
  })
  async wan(args: ControllerArgs): Promise<Fields> {
    const health = await this.network.on(args.controller).classic('stat/health');
    const wan = health.find(({ subsystem }) => subsystem === 'wan');
    return wan ?? { subsystem: 'wan', status: 'unknown' };
  }

  @Tool({
    name: 'trigger_speedtest',
    effect: 'write',
    description: 'Start an internet speed test. Read it a minute later with get_speedtest_results.',
    keywords: 'run bandwidth isp slow measure fast connection',
  })
  async startSpeedTest(args: WriteArgs): Promise<Change> {
    const gateway = await findGateway(this.network.on(args.controller));
    if (!gateway) throw new ToolError('unsupported', 'A speed test needs a UniFi gateway.');
    const target = { id: textOf(gateway.mac), name: labelOf(gateway) };
    return {
      summary: `Run a speed test on '${target.name}'`,
      steps: [stepOf(speedTest, target, { cmd: 'speedtest' })],
      dryRun: { would_apply: { action: 'speedtest' } },
      result: ({ reply }) => ({ started: true, ...fieldsIn(reply) }),
    };
  }

  @Tool({
    name: 'get_speedtest_results',
    effect: 'read',
    description: 'List past internet speed tests in Mbit/s, latest first.',
    keywords: 'bandwidth download upload ping isp history fast connection',
    rows: ['time', 'xput_up', 'xput_download', 'latency', 'server'],
  })
  async speedTests(args: TopTenArgs, { now }: ToolCall): Promise<Fields[]> {
    // The console leaves out every measurement that is not asked for by name.
    const attrs = ['time', 'xput_download', 'xput_upload', 'latency', 'server'];
    const tests = await this.network
      .on(args.controller)
      .classic('stat/report/archive.speedtest', { attrs, start: 0, end: now.getTime() });
    return firstRows(highestFirst(tests, 'time'), args).map((test) => ({
      xput_up: test.xput_upload,
      ...test,
    }));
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
    const talkers = connected.map((client) => {
      const bytes = bytesOf(client);
      const total_bytes = bytes.tx_bytes + bytes.rx_bytes;
      return { ...pick(client, ['mac', 'name', 'hostname', 'ip']), ...bytes, total_bytes };
    });
    return firstRows(highestFirst(talkers, 'total_bytes'), args);
  }
}
