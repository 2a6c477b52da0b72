import { HOUR_MS } from '../../common/time/duration.js';
import { mapStrings } from '../../common/json.js';
import { under } from '../routes.js';
import type {
  SimulatedApp,
  SimulatedRequest,
  SimulatorOptions,
  SocketRoute,
} from '../simulated-app.js';
import { Activity } from './activity.js';
import { credentialRoutes } from './credential-routes.js';
import { doorRoutes } from './door-routes.js';
import type { AccessRecords } from './records.js';
import { failure } from './replies.js';
import { reportRoutes } from './report-routes.js';
import { idOf, seedBuilding } from './seed-building.js';
import { seedPeople } from './seed-people.js';
import { userRoutes } from './user-routes.js';
import { visitorRoutes } from './visitor-routes.js';

const ROOT = '/api/v1/developer';
const HEARTBEAT_MS = 5000;

/** What happens each day, as hours before the present time of day. */
const ROUTINE = [
  { hoursAgo: 20, door: 'Loading Dock' },
  { hoursAgo: 9, door: 'Front Door', person: 'Maya Okafor', method: 'PIN_CODE' },
  { hoursAgo: 8, door: 'Front Door', person: 'Jonas Lindqvist' },
  { hoursAgo: 7, door: 'Front Door', person: 'Priya Raman' },
  { hoursAgo: 5, door: 'Server Room', person: 'Priya Raman', granted: false },
  { hoursAgo: 4, door: 'Server Room', person: 'Jonas Lindqvist' },
  { hoursAgo: 1.5, door: 'Front Door', person: 'Jonas Lindqvist' },
];

type AccessState = AccessRecords & { readonly activity: Activity };

export function simulateAccess({ identity }: SimulatorOptions): SimulatedApp<AccessState> {
  // The building's id is what tells one installation from another.
  const [seeded, own] = [idOf('Head Office'), idOf(`Head Office of ${identity}`)];
  const records: AccessRecords = {
    ...mapStrings({ ...seedBuilding(), ...seedPeople() }, (text) => (text === seeded ? own : text)),
    lockRules: {},
    unlockSchedules: {},
    emergency: { lockdown: false, evacuation: false },
    log: [],
  };
  const activity = new Activity(records);
  for (let day = 6; day >= 0; day--) {
    for (const { hoursAgo, ...attempt } of ROUTINE) {
      const at = Date.now() - (day * 24 + hoursAgo) * HOUR_MS;
      activity.badge({ ...attempt, at, captured: attempt.door === 'Front Door' });
    }
  }
  const routes = [
    ...doorRoutes(records, activity),
    ...userRoutes(records),
    ...visitorRoutes(records),
    ...credentialRoutes(records),
    ...reportRoutes(records),
  ];
  return {
    state: Object.assign(records, { activity }),
    routes: under(ROOT, requireToken, routes),
    sockets: [notifications(activity)],
    notFound: () => failure('CODE_NOT_EXISTS', 'No such endpoint.', 404).answer,
    snapshot() {
      const { lockRules, emergency, users, userGroups, visitors, cards, passes } = records;
      return structuredClone({ lockRules, emergency, users, userGroups, visitors, cards, passes });
    },
  };
}

function requireToken({ credential }: SimulatedRequest): void {
  if (credential !== 'token') throw failure('CODE_UNAUTHORIZED', 'The token is not valid.', 401);
}

function notifications(activity: Activity): SocketRoute {
  return {
    path: `${ROOT}/devices/notifications`,
    admit: requireToken,
    open(socket) {
      const beat = (): void => socket.send('"Hello"\n');
      const heartbeat = setInterval(beat, HEARTBEAT_MS).unref();
      activity.sockets.add(socket);
      socket.once('close', () => {
        clearInterval(heartbeat);
        activity.sockets.delete(socket);
      });
      beat();
    },
  };
}
