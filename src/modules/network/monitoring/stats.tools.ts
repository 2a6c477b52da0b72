import { pick } from 'es-toolkit/object';
import {
  Arg,
  ConsoleError,
  ControllerArgs,
  Excerpt,
  type Fields,
  ListArgs,
  Period,
  periodOf,
  Tool,
  type ToolCall,
} from '../../../index.js';
import { findConnected, macIfGiven } from '../clients/clients.js';
import { highestFirst, NetworkApi, NetworkArea, rowsOf } from '../core/index.js';
import { findDevice, findGateway } from '../devices/devices.js';
import { wansNamed } from '../networks/vlans/wans.js';
import { clientFigures, deviceFigures, gatewayFigures } from './figures.js';
import { WindowArgs } from './report-args.js';

const SYSTEM = [
  ...['version', 'build', 'previous_version', 'hostname', 'name', 'uptime', 'timezone'],
  ...['ubnt_device_type', 'udm_version', 'console_display_version', 'update_available'],
];
const SESSION = [
  ...['mac', 'hostname', 'name', 'ip', 'assoc_time', 'duration', 'rx_bytes', 'tx_bytes'],
  ...['is_wired', 'is_guest', 'ap_mac', 'satisfaction'],
];

class MacArgs extends ControllerArgs {
  @Arg.text('MAC or name') mac!: string;
}

@Period('assoc_time')
class SessionArgs extends WindowArgs {
  @Arg.text('MAC or name; empty for all') mac: string = '';
}

@Period('timestamps')
class AnomalyArgs extends ListArgs {}

@NetworkArea('stats')
export class StatsTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'get_system_info',
    effect: 'read',
    description: "Show the Network application's version and uptime, and whether it has an update.",
    keywords: 'sysinfo controller software timezone',
  })
  async system(args: ControllerArgs): Promise<Fields> {
    const [info] = await this.network.on(args.controller).classic('stat/sysinfo');
    if (!info) throw new ConsoleError("The console's reply to stat/sysinfo is empty.");
    return pick(info, SYSTEM);
  }

  @Tool({
    name: 'get_gateway_stats',
    effect: 'read',
    description: "Show the gateway's CPU, memory, temperatures and traffic; {} if there is none.",
    keywords: 'router load hot overheating udm',
  })
  async gateway(args: ControllerArgs): Promise<Fields> {
    const site = this.network.on(args.controller);
    const [gateway, wans] = await Promise.all([findGateway(site), wansNamed(site, '')]);
    return gateway ? gatewayFigures(gateway, wans) : {};
  }

  @Tool({
    name: 'get_device_stats',
    effect: 'read',
    description: 'Show the load, uptime, clients and traffic of one UniFi device.',
    keywords: 'switch access point ap cpu memory retries running since how long',
  })
  async device({ controller, mac }: MacArgs): Promise<Fields> {
    return deviceFigures(await findDevice(this.network.on(controller), mac));
  }

  @Tool({
    name: 'get_client_stats',
    effect: 'read',
    description: 'Show the address, signal, link rate and traffic of one connected client.',
    keywords: 'slow wifi rssi phone laptop experience',
  })
  async client({ controller, mac }: MacArgs): Promise<Excerpt> {
    const client = await findConnected(this.network.on(controller), mac);
    return new Excerpt(clientFigures(client), client);
  }

  @Tool({
    name: 'get_client_sessions',
    effect: 'read',
    description: 'List past connections of one client or all, latest first.',
    keywords: 'history when last seen online dropping joined left disconnected roamed',
    rows: SESSION,
  })
  async sessions(args: SessionArgs, call: ToolCall): Promise<Fields[]> {
    const site = this.network.on(args.controller);
    const mac = await macIfGiven(site, args.mac);
    const { from, to } = periodOf(call, args.hours);
    const query = { type: 'all', start: Math.floor(from / 1000), end: Math.ceil(to / 1000), mac };
    const sessions = await site.classic('stat/session', query);
    return highestFirst(sessions, 'assoc_time');
  }

  @Tool({
    name: 'get_anomalies',
    effect: 'read',
    description: 'List client problems that the console has noticed, such as a weak signal.',
    keywords: 'wifi issues dns dhcp timeout latency poor bad connectivity',
    rows: ['*'],
  })
  async anomalies(args: AnomalyArgs, call: ToolCall): Promise<Fields[]> {
    const period = call.period && periodOf(call, 24);
    const query = period && { start: period.from, end: period.to };
    const site = this.network.on(args.controller);
    return rowsOf(await site.read('classic', 'stat/anomalies', { query }), 'stat/anomalies');
  }
}
