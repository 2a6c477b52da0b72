import { cpuByInterface, type Jobs } from '../each-interface.js';
import { printTable } from '../report.js';

const JOBS: Jobs = {
  '`list_fleet_sites`': () => ['list_fleet_sites', {}],
  '`list_fleet_devices`': () => ['list_fleet_devices', {}],
  '`list_isp_metrics`': () => ['list_isp_metrics', {}],
  '`list_sdwan_sites`': () => ['list_sdwan_sites', {}],
};

/** The server's CPU for each read of Site Manager, with the cache off, through each interface. */
export async function fleetTools(): Promise<void> {
  for (const consoles of [50, 500]) {
    const site = { clients: 40, cloud: { consoles, offline: consoles / 25 } };
    const rows = await cpuByInterface(JOBS, site, { MCP_UNIFI_CACHE_TTL_MS: '0' });
    printTable(`Reads of a fleet of ${consoles} consoles, in ms of the server's CPU`, rows);
  }
}
