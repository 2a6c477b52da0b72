import { omit } from 'es-toolkit/object';
import { rangeOf } from '../../../field-rules/index.js';
import {
  Arg,
  type Change,
  ControllerArgs,
  type Fields,
  findRecord,
  textOf,
  Tool,
  type ToolCall,
  WriteArgs,
} from '../../../index.js';
import { fieldsOf, given, NetworkApi, NetworkArea, SiteScope } from '../core/index.js';
import {
  allSections,
  autoBackup,
  gatewaySettings,
  netflow,
  siteLeds,
  snmp,
} from './site-settings.js';

/** The sections that have a tool of their own, whose denial holds here too. */
const READ_BY: Readonly<Record<string, string>> = {
  guest_access: 'get_guest_portal',
  ips: 'get_threat_management',
  teleport: 'get_teleport_config',
};

class SectionArgs extends ControllerArgs {
  @Arg.text('e.g. usg (gateway), snmp, netflow, mgmt, super_mgmt (backups), ips, ntp')
  section: string = '';
}

class GatewayArgs extends WriteArgs {
  @Arg.object("Fields of get_site_settings' usg section") updates!: Fields;
}

class SnmpArgs extends WriteArgs {
  @Arg.flag('v1 and v2c') enabled: boolean | null = null;
  @Arg.text('', { maxLength: 256 }) community: string = '';
  @Arg.flag() enabledV3: boolean | null = null;
  @Arg.text() username: string = '';
  @Arg.text() x_password: string = '';
}

class NetflowArgs extends WriteArgs {
  @Arg.flag() enabled: boolean | null = null;
  @Arg.text('Collector') server: string = '';
  @Arg.integer('', rangeOf('setting/netflow', 'port')) port: number | null = null;
  @Arg.choice([5, 9, 10]) version: number | null = null;
  @Arg.list('string', 'Ids or names') network_ids: string[] | null = null;
  @Arg.choice(['', 'off', 'hash', 'random', 'deterministic']) sampling_mode: string = '';
  @Arg.integer('', rangeOf('setting/netflow', 'sampling_rate')) sampling_rate: number | null = null;
  @Arg.clear(['network_ids']) clear?: string[];
}

class SwitchArgs extends WriteArgs {
  @Arg.flag() enabled!: boolean;
}

class BackupArgs extends SwitchArgs {
  @Arg.text('Cron, e.g. 30 0 * * 1') schedule: string = '';
}

@NetworkArea('site_settings', gatewaySettings, snmp, netflow, autoBackup, siteLeds)
export class SiteSettingTools {
  constructor(
    private readonly network: NetworkApi,
    private readonly scope: SiteScope,
  ) {}

  @Tool({
    name: 'get_site_settings',
    effect: 'read',
    description: "Show the site's settings by section, or one section.",
    keywords: 'gateway upnp snmp netflow backup schedule leds ntp syslog dns filter doh mdns',
  })
  async get({ controller, section }: SectionArgs, call: ToolCall): Promise<Fields> {
    const all = await allSections(this.network.on(controller));
    const lookup = { noun: 'settings section', ids: ['key'], nameOf: keyOf };
    const shown = section.trim() ? [findRecord(all, section, lookup)] : all;
    return Object.fromEntries(
      shown
        .filter((held) => mayReadSection(call, keyOf(held)))
        .map((held) => {
          const hidden = held.honeypot && !call.mayRead('list_honeypots') ? ['honeypot'] : [];
          return [keyOf(held), omit(held, ['_id', 'site_id', 'key', ...hidden])];
        }),
    );
  }

  @Tool({
    name: 'update_gateway_settings',
    effect: 'write',
    description: "Change the gateway's UPnP, connection tracking, timeouts or offloading.",
    keywords: 'nat-pmp sip alg mss syn cookies enable disable',
  })
  updateGateway({ controller, updates }: GatewayArgs): Promise<Change> {
    return this.network.on(controller).planUpdate(gatewaySettings, 'usg', updates);
  }

  @Tool({
    name: 'set_snmp',
    effect: 'write',
    description: "Set up SNMP monitoring of the site's devices.",
    keywords: 'community v2c v3 zabbix prtg',
  })
  setSnmp(args: SnmpArgs): Promise<Change> {
    return this.network.on(args.controller).planUpdate(snmp, 'snmp', fieldsOf(args));
  }

  @Tool({
    name: 'set_netflow',
    effect: 'write',
    description: 'Set up the export of flow records to a collector.',
    keywords: 'ipfix',
  })
  setNetflow({ clear, ...args }: NetflowArgs): Promise<Change> {
    const patch = { ...fieldsOf(args), ...(clear && { network_ids: [] }) };
    return this.network.on(args.controller).planUpdate(netflow, 'netflow', patch);
  }

  @Tool({
    name: 'set_auto_backup',
    effect: 'write',
    description: "Turn the console's scheduled backups on or off, for all of its sites.",
    keywords: 'automatic daily weekly',
  })
  setAutoBackup({ controller, enabled, schedule }: BackupArgs, call: ToolCall): Promise<Change> {
    const site = this.network.on(controller);
    this.scope.requireWhole(site.unifi.controller, call, 'The schedule');
    const patch = given({ autobackup_enabled: enabled, autobackup_cron_expr: schedule });
    return site.planUpdate(autoBackup, 'super_mgmt', patch);
  }

  @Tool({
    name: 'set_site_leds',
    effect: 'write',
    description:
      'Turn the status lights of all devices on or off, except those set with update_device_settings.',
    keywords: 'night dark',
  })
  setLeds({ controller, enabled }: SwitchArgs): Promise<Change> {
    return this.network.on(controller).planUpdate(siteLeds, 'mgmt', { led_enabled: enabled });
  }
}

function mayReadSection(call: ToolCall, key: string): boolean {
  const tool = READ_BY[key];
  return !tool || call.mayRead(tool);
}

function keyOf(section: Fields): string {
  return textOf(section.key);
}
