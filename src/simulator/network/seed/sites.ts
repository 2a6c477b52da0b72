import type { SimulatorOptions } from '../../simulated-app.js';
import { Site } from '../site.js';
import { CAST_SIZE, seedClients } from './clients.js';
import { seedDevices, USUAL_DEVICES } from './devices.js';
import { seedHistory } from './history.js';
import { seedNetworks } from './networks.js';
import { seedOperations } from './operations.js';
import { seedPolicies } from './policies.js';
import { seedPolicyTables } from './policy-tables.js';
import { seedServices } from './services.js';
import { countRadioClients, seedSlowLaptop, seedTroubles } from './troubles.js';

const BRANCH = { clients: 8, devices: 4 };

/** A design studio as the default site, and smaller branches laid out like it. */
export function seedSites(options: SimulatorOptions): [Site, ...Site[]] {
  const { clients = CAST_SIZE, sites = 1, troubled } = options;
  // Without a floor for each hundred clients, every access point would be overloaded.
  const { devices = USUAL_DEVICES + (troubled ? 4 * Math.floor(clients / 100) : 0) } = options;
  const names =
    typeof sites === 'number'
      ? Array.from({ length: sites - 1 }, (_, index) => `branch${index + 1}`)
      : sites.filter((name) => name !== 'default');
  const all: [Site, ...Site[]] = [
    seed(new Site('default', 'Harbour Studio', options, 0), { clients, devices }),
    ...names.map((name, index) =>
      seed(new Site(name, `Harbour ${name}`, options, index + 1), BRANCH),
    ),
  ];
  for (const site of all) site.siblings = all;
  return all;
}

function seed(site: Site, size: typeof BRANCH): Site {
  seedNetworks(site, size.clients > CAST_SIZE);
  seedServices(site);
  seedDevices(site, size.devices);
  seedClients(site, size.clients);
  seedPolicies(site);
  seedPolicyTables(site);
  seedHistory(site);
  seedOperations(site);
  seedSlowLaptop(site);
  if (site.options.troubled) seedTroubles(site);
  countRadioClients(site);
  return site;
}
