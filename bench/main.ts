// npm run bench [-- SUITE...]
import { cpus } from 'node:os';
import { access } from './suites/access.js';
import { audit } from './suites/audit.js';
import { changes } from './suites/changes.js';
import { fleet } from './suites/fleet.js';
import { fleetTools } from './suites/fleet-tools.js';
import { memory } from './suites/memory.js';
import { oneCaller } from './suites/one-caller.js';
import { paced } from './suites/paced.js';
import { listClients, listTools } from './suites/peers.js';
import { planning } from './suites/planning.js';
import { reads } from './suites/reads.js';
import { rollout } from './suites/rollout.js';
import { commands, startUp } from './suites/start-up.js';
import { trips } from './suites/trips.js';
import { writeTools } from './suites/write-tools.js';

const suites: Readonly<Record<string, () => Promise<void>>> = {
  paced,
  single: oneCaller,
  clients: listClients,
  listing: listTools,
  start: startUp,
  commands,
  reads,
  trips,
  changes,
  'write-tools': writeTools,
  planning,
  rollout,
  access,
  audit,
  memory,
  fleet,
  'fleet-tools': fleetTools,
};

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(suites, name));
if (unknown !== undefined) {
  console.error(`There is no suite '${unknown}'. Choose from: ${Object.keys(suites).join(', ')}.`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0]?.model}`);
for (const name of asked.length > 0 ? asked : Object.keys(suites)) await suites[name]!();
