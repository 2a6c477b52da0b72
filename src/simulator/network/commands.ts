import { textOf, type Fields } from '../../common/json.js';
import type { Row } from '../simulated-app.js';
import { createRecord } from './records.js';
import { Rejection } from './replies.js';
import { speedTest } from './seed/history.js';
import type { ClassicRoute } from './site-routes.js';
import type { Site } from './site.js';

type Command = (site: Site, body: Fields) => Row[];

/** Like the console, it takes a MAC that it has never seen. */
const onClient =
  (fields: Fields): Command =>
  (site, { mac }) => [
    Object.assign(site.find('user', mac, 'mac') ?? createRecord(site, 'user', { mac }), fields),
  ];

const onConnection =
  (fields: Fields): Command =>
  (site, { mac }) => {
    Object.assign(site.connections.get(textOf(mac)) ?? {}, fields);
    return [];
  };

const onDevice =
  (fields: Fields): Command =>
  (site, { mac }) => {
    const device = site.find('device', mac, 'mac');
    if (!device) throw new Rejection('UnknownDevice');
    Object.assign(device, fields);
    return [];
  };

/** By manager, then by `cmd`. */
const COMMANDS: Record<string, Record<string, Command | undefined>> = {
  stamgr: {
    'block-sta': onClient({ blocked: true }),
    'unblock-sta': onClient({ blocked: false }),
    'kick-sta': onConnection({ uptime: 0 }),
    'authorize-guest': onConnection({ authorized: true }),
    'unauthorize-guest': onConnection({ authorized: false }),
    'forget-sta': (site, { macs }) => {
      const known = site
        .rows('user')
        .filter(({ mac }) => Array.isArray(macs) && macs.includes(mac));
      for (const user of known) site.remove('user', user);
      return known;
    },
  },
  devmgr: {
    restart: onDevice({ uptime: 0 }),
    'set-locate': onDevice({ locating: true }),
    'unset-locate': onDevice({ locating: false }),
    speedtest: (site) => {
      site.rows('speedtest').push(speedTest(site, Date.now()));
      return [];
    },
  },
};

export const commandRoutes = Object.entries(COMMANDS).map(([manager, commands]): ClassicRoute => [
  'POST',
  `cmd/${manager}`,
  (site, { body }) => {
    const command = commands[textOf(body.cmd)];
    if (!command) throw new Rejection('Invalid');
    return command(site, body);
  },
]);
