import { join } from 'node:path';
import { startSimulator } from '../../src/simulator/index.js';
import { loadRandomSite } from '../../test/support/random-site.js';
import { ourEnv, startOurs } from '../contenders.js';
import { printTable, times } from '../report.js';

const PRELOAD = JSON.stringify(join(import.meta.dirname, '../stall-probe.cjs'));
const ENV = { NODE_OPTIONS: `--require ${PRELOAD}`, MCP_UNIFI_HISTORY_INTERVAL: '24h' };

interface Cost {
  readonly cpuMs: number;
  readonly stallMs: number;
}
type Costs = Map<string, Cost>;
type Measure = (job: string, tool: string, args?: object) => Promise<any>;

/** The CPU of large jobs, its growth at ten times the size, and the longest stall of the event loop. */
export async function planning(): Promise<void> {
  await reservations();
  await policies();
}

export async function reservations(): Promise<void> {
  const [small, large] = [await withClients(2000), await withClients(20_000)];
  report('200 reservations on 2,000 clients, and 2,000 on 20,000', small, large);
}

export async function policies(): Promise<void> {
  const [small, large] = [await withNetworks(50), await withNetworks(500)];
  report('50 networks with 500 policies, and 500 with 5,000', small, large);
}

/** A tenth of the clients have a reservation in the backup and the file, and have lost it since. */
async function withClients(clients: number): Promise<Costs> {
  return onSite({ clients }, async (state, measure) => {
    const { site } = state();
    const reserving = site
      .connectedUsers()
      .map((user: any) => site.withConnection(user))
      .filter(({ ip }: any) => ip)
      .slice(-clients / 10)
      .map(({ mac, ip, network_id }: any) => ({ mac, fixed_ip: ip, network_id }));
    const known = new Map<string, any>(site.rows('user').map((each: any) => [each.mac, each]));
    const reserve = (use_fixedip: boolean): void => {
      state();
      for (const lease of reserving) Object.assign(known.get(lease.mac), lease, { use_fixedip });
    };
    reserve(true);
    const { backup_json, config_yaml } = await wholeSite(measure);
    reserve(false);
    await measure('preview of `apply_config`', 'apply_config', { config_yaml, dry_run: true });
    const calls = reserving.slice(0, clients / 1000).map(({ mac, fixed_ip }: any) => ({
      tool: 'create_static_dhcp_lease',
      arguments: { mac, ip: fixed_ip },
    }));
    await measure('preview of `apply_changes`', 'apply_changes', { changes: calls, dry_run: true });
    await restoreAndUndo(backup_json, measure);
  });
}

/** A hundredth of the policies have changed since the backup and the file. */
async function withNetworks(networks: number): Promise<Costs> {
  let places: ReturnType<typeof loadRandomSite> = [];
  const fill = (site: any): unknown =>
    (places = loadRandomSite(site, { seed: 1, networks, rules: networks * 10 }));
  return onSite({ fill }, async (state, measure) => {
    const { backup_json, config_yaml } = await wholeSite(measure);
    const own = state()
      .site.rows('firewall-policies')
      .filter((each: any) => !each.predefined);
    for (const policy of own.slice(0, networks / 10)) policy.enabled = !policy.enabled;

    const zone = places.find(({ name }) => name === 'Default')!.network!.firewall_zone_id;
    const policy = (port: number): object => ({
      name: `Bench ${port}`,
      action: 'allow',
      source_zone: zone,
      destination_zone: zone,
      protocol: 'tcp',
      destination_ports: String(port),
      position: 'first',
    });
    const dry_run = true;
    await measure('preview of a policy', 'create_firewall_policy', { ...policy(2000), dry_run });
    const vlan = { name: 'Bench', vlan_id: 4000, subnet: '172.30.0.0/24', dry_run };
    await measure('preview of `create_vlan`', 'create_vlan', vlan);
    const calls = [2001, 2002, 2003, 2004, 2005].map((port) => ({
      tool: 'create_firewall_policy',
      arguments: policy(port),
    }));
    await measure('preview of `apply_changes`', 'apply_changes', { changes: calls, dry_run });
    await measure('preview of `apply_config`', 'apply_config', { config_yaml, dry_run });
    await restoreAndUndo(backup_json, measure);
  });
}

async function wholeSite(measure: Measure): Promise<Record<string, string>> {
  const backup = await measure('`backup_config`', 'backup_config');
  const backup_json = JSON.stringify(backup);
  const { config_yaml } = await measure('`export_config`', 'export_config');
  const sections = Object.entries<any>(backup.resources).filter(([, rows]) => Array.isArray(rows));
  const spec = sections.map(([name, rows]) => [
    name,
    rows.map((row: any) => (row.mac ? { mac: row.mac } : { name: row.name })),
  ]);
  await measure('drift', 'audit_network_drift', {
    spec_yaml: JSON.stringify(Object.fromEntries(spec)),
  });
  await measure('first history reading', 'list_config_history');
  return { backup_json, config_yaml };
}

async function restoreAndUndo(backup_json: unknown, measure: Measure): Promise<void> {
  await measure('history reading of the edits', 'list_config_history');
  const { token } = await measure('preview of a restore', 'restore_config', {
    backup_json,
    dry_run: false,
  });
  const { change_id } = await measure('restore', 'confirm_destructive_action', { token });
  await measure('preview of its undo', 'undo_change', { change_id, dry_run: true });
}

async function onSite(
  { clients, fill }: { clients?: number; fill?: (site: any) => unknown },
  run: (state: () => any, measure: Measure) => Promise<void>,
): Promise<Costs> {
  // Only the server's CPU counts, so the console can live in this process, where it can be filled.
  const simulator = await startSimulator({ apps: [], clients });
  try {
    fill?.(simulator.state.network.site);
    await using session = await startOurs('stdio', ourEnv(simulator, ENV));
    const costs: Costs = new Map();
    const measure: Measure = async (job, tool, args) => {
      const before = await session.server.usage();
      const reply = await session.json(tool, args);
      const { cpuMs, stallMs = NaN } = await session.server.usage();
      costs.set(job, { cpuMs: cpuMs - before.cpuMs, stallMs });
      return reply;
    };
    // Loading the server's code is no part of any job.
    await session.call('list_networks');
    await run(() => simulator.state.network, measure);
    return costs;
  } finally {
    await simulator.close();
  }
}

function report(title: string, small: Costs, large: Costs): void {
  const rows = [...large].map(([job, { cpuMs, stallMs }]) => ({
    Job: job,
    CPU: small.get(job)!.cpuMs,
    'Ten times the size': cpuMs,
    Growth: times(cpuMs / small.get(job)!.cpuMs),
    'Longest stall there': stallMs,
  }));
  printTable(`${title}, in ms of CPU`, rows);
}
