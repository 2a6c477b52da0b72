import { Logger } from '@nestjs/common';
import {
  Arg,
  type Change,
  ControllerArgs,
  type Fields,
  textOf,
  Tool,
  type ToolCall,
  WriteArgs,
} from '../../../../index.js';
import { redact } from '../../../../internal.js';
import { blockStep, findCurrentClient } from '../../clients/clients.js';
import { NetworkApi, NetworkArea } from '../../core/index.js';
import { VLAN_IDS } from '../../networks/vlans/networks.js';
import { VlanSettings } from '../../networks/vlans/vlan-settings.js';
import { planService } from './homelab-service.js';
import { openPorts } from './open-ports.js';
import { planWifiNetwork, USUAL_MAIN_LAN } from './wifi-network.js';

class WifiNetworkArgs extends WriteArgs {
  @Arg.text('', { maxLength: 128 }) name!: string;
  @Arg.integer('', VLAN_IDS) vlan_id!: number;
  @Arg.text('Default: random, for a person to collect', { maxLength: 128 }) passphrase:
    string | null = null;
  @Arg.text() main_lan_subnet: string = USUAL_MAIN_LAN;
  @Arg.text('Default: from the VLAN id') subnet: string = '';
  @Arg.flag() hide_ssid: boolean = false;
}

class IotArgs extends WifiNetworkArgs {
  @Arg.flag() isolate: boolean = true;
}

class GuestArgs extends WifiNetworkArgs {
  @Arg.text('', { maxLength: 32 }) ssid!: string;
  @Arg.text('e.g. mon-fri|0800-1800', { maxLength: 256 }) schedule: string = '';
}

class ServiceArgs extends WriteArgs {
  @Arg.text('', { maxLength: 128 }) name!: string;
  @Arg.text('MAC or name') mac!: string;
  @Arg.text() ip!: string;
  @Arg.text('Id or name') network_id!: string;
  @Arg.list('integer', 'TCP', { maxItems: 100 }) ports: number[] | null = null;
  @Arg.flag('Forward the ports from the internet') wan_expose: boolean = false;
}

class QuarantineArgs extends WriteArgs {
  @Arg.text('MAC or name') mac!: string;
  @Arg.text('', { maxLength: 256 }) reason: string = '';
}

@NetworkArea('composites')
export class CompositeTools {
  private readonly logger = new Logger(CompositeTools.name);

  constructor(
    private readonly network: NetworkApi,
    private readonly settings: VlanSettings,
  ) {}

  @Tool({
    name: 'create_iot_network',
    effect: 'write',
    description:
      'Build a VLAN and a WPA2 SSID of one name, cut off from all other internal networks.',
    keywords: 'isolate isolated segment smart home devices wifi separate gadgets bulbs untrusted',
  })
  createIot(args: IotArgs): Promise<Change> {
    const kind = { ssid: args.name.trim(), isolate: args.isolate, is_guest: false };
    return planWifiNetwork(this.network.on(args.controller), args, kind, this.settings);
  }

  @Tool({
    name: 'create_guest_network',
    effect: 'write',
    description:
      'Build a guest VLAN and Wi-Fi network (SSID), cut off from all other internal networks.',
    keywords: 'visitors wifi isolated hotspot',
  })
  createGuest(args: GuestArgs): Promise<Change> {
    const kind = { ssid: args.ssid, schedule: args.schedule, isolate: true, is_guest: true };
    return planWifiNetwork(this.network.on(args.controller), args, kind, this.settings);
  }

  @Tool({
    name: 'provision_homelab_service',
    effect: 'write',
    description: "Reserve a host's IP, allow its ports from the LAN and optionally forward them.",
    keywords: 'server self-host publish expose static nas docker',
  })
  provision(args: ServiceArgs): Promise<Change> {
    return planService(this.network.on(args.controller), args);
  }

  @Tool({
    name: 'quarantine_client',
    effect: 'destructive',
    description:
      'Block a client as block_client does, and record why. unblock_client lets it back in.',
    keywords: 'compromised infected suspicious ban isolate',
  })
  async quarantine({ controller, mac: reference, reason }: QuarantineArgs): Promise<Change> {
    const site = this.network.on(controller);
    const client = await findCurrentClient(site, reference);
    const mac = textOf(client.mac);
    return {
      summary: `Quarantine ${mac}${reason && `: ${reason}`}`,
      steps: [await blockStep(site, client, true)],
      dryRun: { would_apply: { action: 'quarantine', mac, reason } },
      result: ({ verification }) => {
        const quarantined = verification.verified;
        if (quarantined) this.logger.warn(`Quarantined ${mac}: ${JSON.stringify(redact(reason))}`);
        return { quarantined, mac, reason };
      },
    };
  }

  @Tool({
    name: 'audit_open_ports',
    effect: 'read',
    description:
      'Report what the internet can reach: forwards, firewall openings, VPN servers, UPnP.',
    keywords: 'security exposed exposure inbound wan attack surface',
  })
  auditOpenPorts(args: ControllerArgs, call: ToolCall): Promise<Fields> {
    return openPorts(this.network.on(args.controller), call);
  }
}
