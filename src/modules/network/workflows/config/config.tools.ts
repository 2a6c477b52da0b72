import { IsOptional } from 'class-validator';
import {
  Arg,
  type Change,
  ControllerArgs,
  type Fields,
  Revealed,
  Tool,
  type ToolCall,
  WriteArgs,
} from '../../../../index.js';
import { inTurns } from '../../../../internal.js';
import { Descriptions, NetworkApi, NetworkArea } from '../../core/index.js';
import { VlanSettings } from '../../networks/vlans/vlan-settings.js';
import { fileSectionsOf, sectionsNamed } from './file-sections.js';
import { planConfig } from './plan-config.js';
import { schemaOf } from './schema.js';
import { readSiteConfig } from './site-config.js';
import { writeConfig } from './write-file.js';

class ExportArgs extends ControllerArgs {
  @IsOptional()
  @Arg.list('string', 'e.g. networks, wlans, switch_ports, settings. Default: all')
  sections?: string[];
}

class ApplyArgs extends WriteArgs {
  @Arg.text('As export_config gives it, or any part of that', { maxLength: 2_000_000 })
  config_yaml!: string;
  @Arg.flag("In the file's sections, delete other records and reset left-out fields")
  prune: boolean = false;
  override dry_run: boolean = true;
}

@NetworkArea('config')
export class ConfigTools {
  constructor(
    private readonly network: NetworkApi,
    private readonly descriptions: Descriptions,
    private readonly vlans: VlanSettings,
  ) {}

  @Tool({
    name: 'export_config',
    effect: 'read',
    description:
      "Give the site's networks, Wi-Fi, firewall, ports and settings as short YAML, without ids or secrets.",
    keywords: 'infrastructure as code git file template standard clone declarative',
  })
  async export({ controller, sections }: ExportArgs, call: ToolCall): Promise<Fields> {
    const all = fileSectionsOf(this.descriptions);
    const asked = sections?.length ? sections.flatMap((name) => sectionsNamed(all, name)) : all;
    const config = await readSiteConfig(this.network.on(controller), all, call, asked);
    const { text, leftOut } = await inTurns(writeConfig(config));
    // Each value has been redacted. A search of the whole text would take a name's closing quote
    // for a secret, as in name: "Guest password:", and break the YAML.
    return { controller, config_yaml: new Revealed(text), left_out: leftOut };
  }

  @Tool({
    name: 'apply_config',
    effect: 'destructive',
    confirm: true,
    judgedBySteps: true,
    description:
      'Make the site as a YAML file states it, touching nothing else. Only previews unless dry_run is false.',
    keywords: 'infrastructure as code git plan standard template declarative desired state',
  })
  apply({ controller, config_yaml, prune }: ApplyArgs, call: ToolCall): Promise<Change> {
    const request = { text: config_yaml, prune, call };
    return planConfig(this.network.on(controller), request, this.descriptions, this.vlans);
  }

  schema(): Fields {
    return schemaOf(fileSectionsOf(this.descriptions));
  }
}
