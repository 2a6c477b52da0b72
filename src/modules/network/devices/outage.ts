import { type Fields, fieldsIn, type Impact, numberOf, recordsIn, textOf } from '../../../index.js';
import { memoizeWeakly, quotedName } from '../../../internal.js';
import { clientImpact, locateServer, pathsThrough, type Site } from '../core/index.js';
import { wanPortsOf } from '../model/index.js';
import { devices, findDevice, isConsole, isGateway, labelOf } from './devices.js';

// Once for each list that the console sent, since a plan may change hundreds of ports.
const pathsOf = memoizeWeakly((all: Fields[]) => memoizeWeakly(pathsThrough(all)));
const wiredClientOf = memoizeWeakly(asWiredClient);

/** Who loses the network while a device, or one of its ports, is down. */
export async function outageOf(site: Site, mac: string, port?: number): Promise<Impact> {
  const [device, all, { client, host, viaCloud }] = await Promise.all([
    findDevice(site, mac),
    site.list(devices),
    locateServer(site),
  ]);
  const isUplink = port !== undefined && uplinkPortsOf(device).includes(port);
  const isWhole = port === undefined || (isUplink && !isGateway(device));
  const pathFrom = pathsOf(all);
  const passes = (end: Fields): boolean =>
    pathFrom(end).some((hop) => hop.mac === mac && (isWhole || hop.ports.includes(port)));
  const behind = all.filter((other) => other.mac !== mac && passes(wiredClientOf(other)));

  const place = `${port === undefined ? '' : `port ${port} of `}${quotedName(labelOf(device))}`;
  const impact = await clientImpact(
    site,
    passes,
    `This server reaches the console through ${place}.`,
  );
  const isPlaced = viaCloud ? !!host || all.some(isConsole) : !!client;
  const [risk] = [
    isUplink && `Port ${port} is the uplink of ${quotedName(labelOf(device))}.`,
    isWhole && isGateway(device) && `${place} is the gateway, which every connection passes.`,
    // In a container or behind NAT, this server's address is not one that the console lists.
    !isPlaced &&
      behind.length > 0 &&
      `Other devices hang on ${place}, and ${viaCloud ? 'the console' : 'this server'} may be behind them.`,
  ].filter((reason) => reason !== false);
  return {
    clients: impact.clients,
    references: behind.map((other) => ({
      type: devices.type,
      name: labelOf(other),
      id: textOf(other.mac),
      listTool: 'list_devices',
    })),
    cutsOffServer: impact.cutsOffServer ?? risk,
  };
}

function uplinkPortsOf(device: Fields): (number | undefined)[] {
  const flagged = recordsIn(device.port_table).filter((port) => port.is_uplink === true);
  const ports = [fieldsIn(device.uplink), ...wanPortsOf(device), ...flagged];
  return ports.map((port) => numberOf(port.port_idx));
}

function asWiredClient(device: Fields): Fields {
  const { uplink_mac, uplink_remote_port } = fieldsIn(device.uplink);
  return { is_wired: true, sw_mac: uplink_mac, sw_port: uplink_remote_port };
}
