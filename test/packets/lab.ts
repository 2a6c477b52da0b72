import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chunk } from 'es-toolkit/array';
import { HOSTS, type Place, PORTS } from '../support/random-rules.js';
import { WAN_ADDRESS } from '../support/random-site.js';
import { translate } from './nftables.js';

export interface Flow {
  readonly from: string;
  readonly to: string;
  readonly protocol: 'tcp' | 'udp';
  readonly port: number;
}

export interface Observation {
  readonly fate: 'passed' | 'request dropped' | 'reply dropped';
  /** The address of the host that answered. */
  readonly host?: string;
  /** The policy or rule that dropped it, unless that is a built-in legacy rule. */
  readonly rule?: Record<string, any>;
}

/**
 * New network namespaces have no link to the machine's own. When the first process of the new PID
 * namespace ends, as it does with the test, the kernel ends the others and removes everything.
 */
const UNSHARE = ['--user', '--map-root-user', '--net', '--pid', '--fork', '--kill-child'];
/** In a user namespace, `nft` cannot enlarge its socket's buffer. */
const LINES_PER_LOAD = 200;
const EPHEMERAL = { first: 49_152, count: 16_384 };
/** Only a fault in the lab takes this long: drops are read from the gateway, not waited for. */
const PATIENCE_MS = 45_000;

/** Why this machine cannot run the lab, if it cannot. */
export function whyNoLab(): string | undefined {
  const trial = `ip link add type veth && nft 'add table inet t; add chain inet t c; add rule inet t c ct state new'`;
  const { status, stderr, error } = spawnSync('unshare', [...UNSHARE, 'sh', '-c', trial]);
  return status === 0 ? undefined : (error?.message ?? String(stderr).trim());
}

/** A Linux gateway with a namespace of hosts on each interface. */
export class Lab {
  private readonly gateway: ChildProcess;
  private readonly ended: Promise<unknown>;
  private readonly interfaces = new Map<string, string>();
  private sent = 0;

  constructor() {
    const machine = join(import.meta.dirname, 'machine.mjs');
    this.gateway = spawn('unshare', [...UNSHARE, process.execPath, machine], {
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    this.ended = once(this.gateway, 'exit');
  }

  async wire(places: readonly Place[]): Promise<void> {
    const links = places.map(({ name, network, ipv4, ipv6 }, n) => {
      const device = network ? `lan${n}` : 'wan';
      if (network) this.interfaces.set(name, device);
      const prefixes = ipv6 ? [ipv4, ipv6] : [ipv4];
      const own = prefixes.map((prefix) => `${prefix}1`);
      const hosts = prefixes.flatMap((prefix) => HOSTS.map((host) => prefix + host));
      return { device, own: network ? own : [WAN_ADDRESS, ...own], routers: own, hosts };
    });
    const up = (device: string, addresses: string[]) => [
      `link set ${device} up`,
      ...addresses.map(
        (each) => `address add ${each}/${each.includes(':') ? '64 nodad' : 24} dev ${device}`,
      ),
    ];
    await this.ask('start', {
      ip: links.flatMap(({ device, own }) => up(device, own)),
      addresses: links.flatMap(({ own }) => own),
      ports: PORTS,
      hosts: links.map(({ device, routers, hosts }) => ({
        ip: [
          // Process 1 is the gateway.
          `link add name eth0 type veth peer name ${device} netns 1`,
          ...up('eth0', hosts),
          ...routers.map((router) => `route add default via ${router}`),
        ],
        addresses: hosts,
        ports: PORTS,
      })),
    });
  }

  /** Gives the gateway this site's rules, and tries all the flows at once. */
  async observe(records: Parameters<typeof translate>[0], flows: readonly Flow[]) {
    const wiring = { wanAddress: WAN_ADDRESS, interfaces: this.interfaces };
    const { ruleset, deciders } = translate(records, wiring);
    for (const lines of chunk(ruleset, LINES_PER_LOAD)) await this.ask('load', lines.join('\n'));
    const probes = flows.map((flow) => ({
      ...flow,
      sourcePort: EPHEMERAL.first + (this.sent++ % EPHEMERAL.count),
    }));
    await this.ask('send', probes);

    const deadline = Date.now() + PATIENCE_MS;
    for (let pause = 10; ; pause = Math.min(2 * pause, 500)) {
      await sleep(pause);
      const seen = await this.observations(deciders);
      const lost = probes.filter(({ sourcePort }) => !seen.has(sourcePort));
      if (lost.length > 0 && Date.now() < deadline) continue;
      await this.ask('hangUp');
      if (lost.length > 0) throw new Error(`Neither answered nor dropped: ${JSON.stringify(lost)}`);
      return probes.map(({ sourcePort }) => seen.get(sourcePort)!);
    }
  }

  async close(): Promise<void> {
    this.gateway.kill('SIGKILL');
    await this.ended;
  }

  /** By source port. */
  private async observations(deciders: Observation['rule'][]) {
    const seen = new Map<number, Observation>();
    for (const { set } of await this.ask('dropped')) {
      const fate = set?.name === 'replies' ? 'reply dropped' : 'request dropped';
      for (const { concat } of set?.elem ?? []) {
        // A dropped reply is the cause of whatever the client sends next.
        if (seen.has(concat[0]) && fate !== 'reply dropped') continue;
        seen.set(concat[0], { fate, rule: deciders[concat[1]] });
      }
    }
    for (const [port, host] of await this.ask('passed')) seen.set(port, { fate: 'passed', host });
    return seen;
  }

  private async ask(command: string, argument?: unknown): Promise<any> {
    this.gateway.send({ command, argument });
    const [{ result, error }] = await Promise.race([
      once(this.gateway, 'message'),
      this.ended.then(() => [{ error: "The lab's gateway has ended." }]),
    ]);
    if (error) throw new Error(error);
    return result;
  }
}
