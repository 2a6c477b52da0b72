import { Transform } from 'class-transformer';
import {
  Arg,
  type Change,
  ControllerArgs,
  type Fields,
  isFields,
  Tool,
  type ToolCall,
  WriteArgs,
} from '../../../../index.js';
import { Descriptions, NetworkApi, NetworkArea } from '../../core/index.js';
import { planRestore } from './restore.js';
import { sectionsOf } from '../desired/sections.js';
import { takeBackup } from './take-backup.js';

class RestoreArgs extends WriteArgs {
  @Transform(({ value }: { value: unknown }) => (isFields(value) ? JSON.stringify(value) : value))
  @Arg.text('The result of backup_config', { maxLength: 5_000_000 })
  backup_json!: string;
  override dry_run: boolean = true;
}

@NetworkArea('backup')
export class BackupTools {
  constructor(
    private readonly network: NetworkApi,
    private readonly descriptions: Descriptions,
  ) {}

  @Tool({
    name: 'backup_config',
    effect: 'read',
    description:
      "Export the site's networks, Wi-Fi, firewall and routing as JSON, without secrets.",
    keywords: 'save snapshot configuration back up download copy settings',
  })
  backup({ controller }: ControllerArgs, call: ToolCall): Promise<Fields> {
    return takeBackup(this.network.on(controller), sectionsOf(this.descriptions.sections), call);
  }

  @Tool({
    name: 'restore_config',
    effect: 'destructive',
    confirm: true,
    description:
      'Bring the site back to a backup_config export: create, update and delete records. Only previews unless dry_run is false.',
    keywords: 'import revert roll back recover configuration',
  })
  restore({ controller, backup_json }: RestoreArgs, call: ToolCall): Promise<Change> {
    return planRestore(this.network.on(controller), backup_json, this.descriptions, call);
  }
}
