import { sortBy } from 'es-toolkit/array';
import { omit } from 'es-toolkit/object';
import { fieldsIn } from '../../common/json.js';
import { under } from '../routes.js';
import {
  Refusal,
  type Row,
  type SimulatedApp,
  type SimulatedRequest,
  type SimulatorOptions,
  type SocketRoute,
} from '../simulated-app.js';
import { EventLog } from './event-log.js';
import { alarmRoutes, cameraRoutes } from './integration-commands.js';
import { recordRoutes } from './integration-records.js';
import { eventRoutes } from './internal-events.js';
import { internalRecordRoutes } from './internal-records.js';
import { notFound } from './records.js';
import { seedCollections, seedNvr } from './seed.js';
import { type CollectionName, idOf, type ProtectState } from './state.js';

const MOTION_EVERY_MS = 8000;
const PASSING_STATE = ['stats', 'sirenStatus'];

/** UniFi Protect: the Integration API for a key and the internal one for a login, over one state. */
export function simulateProtect(options: SimulatorOptions): SimulatedApp<ProtectState> {
  const now = Date.now();
  const log = new EventLog(now);
  const collections = seedCollections(now);
  const state: ProtectState = {
    ...collections,
    nvr: { ...seedNvr(), id: idOf(`nvr of ${options.identity}`) },
    streams: { [idOf('Driveway')]: { high: idOf('stream').slice(0, 16) } },
    events: log.events,
    raise: (fields) => log.raise(fields),
    amend: (eventId, fields) => log.amend(eventId, fields),
    listeners: () => log.sockets.size,
    dropSockets: () => log.sockets.forEach((_api, socket) => socket.terminate()),
  };
  const passerBy = (): void => log.amend(log.raise().id, { end: Date.now() });
  const lively = options.lively ?? options.embedded;
  const motion = lively ? setInterval(passerBy, MOTION_EVERY_MS).unref() : undefined;

  const socket = (path: string, api: 'integration' | 'internal'): SocketRoute => ({
    path,
    admit: onlyWith(api === 'internal' ? 'login' : 'key'),
    open: (client) => log.follow(client, api),
  });
  return {
    state,
    routes: [
      ...under('/integration/v1', onlyWith('key'), [
        ...recordRoutes(state),
        ...cameraRoutes(state),
        ...alarmRoutes(state),
      ]),
      ...under('/api', onlyWith('login'), [...internalRecordRoutes(state), ...eventRoutes(state)]),
    ],
    sockets: [
      socket('/integration/v1/subscribe/events', 'integration'),
      socket('/ws/updates', 'internal'),
    ],
    notFound: () => notFound().answer,
    snapshot: () =>
      structuredClone(configuration(state, Object.keys(collections) as CollectionName[])),
    close: () => clearInterval(motion),
  };
}

function onlyWith(credential: 'key' | 'login'): (request: SimulatedRequest) => void {
  return (request) => {
    if (request.credential === 'cloud') return;
    if (request.credential !== credential) throw new Refusal(401, 'Unauthorized');
  };
}

function configuration(state: ProtectState, names: CollectionName[]): Row {
  const { status, armProfileId } = fieldsIn(state.nvr.armMode);
  // A profile that an undo makes again has a new id, and comes last.
  const profiles = state['arm-profiles'].map((row) => omit(row, ['id', 'createdAt', 'updatedAt']));
  const shared = Object.entries(state.streams).filter(([, aliases]) => Object.keys(aliases).length);
  return {
    ...Object.fromEntries(
      names.map((name) => [name, state[name].map((record) => omit(record, PASSING_STATE))]),
    ),
    'arm-profiles': sortBy(profiles, [({ name }) => name]),
    armMode: { status, armProfileId },
    streams: Object.fromEntries(shared),
  };
}
