import {
  Arg,
  type Change,
  type Fields,
  fieldsIn,
  ListArgs,
  Period,
  textOf,
  Tool,
  type ToolCall,
  WriteArgs,
} from '../../../index.js';
import {
  classic,
  type Command,
  commandChange,
  NetworkApi,
  NetworkArea,
  type Resource,
  type SitePlanner,
  SiteScope,
  stepOf,
} from '../core/index.js';

const PATH = 'cmd/backup';

export const backups: Resource = {
  type: 'console_backup',
  noun: 'console backup',
  at: {
    ...classic(PATH),
    ids: ['filename'],
    list: (site) => site.classic(PATH, { cmd: 'list-backups' }),
    read: undefined,
    remove: (site, { filename }) =>
      site.send('classic', 'POST', PATH, { cmd: 'delete-backup', filename }),
  },
  idKey: 'filename',
  tools: { delete: 'delete_console_backup' },
  summary: ['filename', 'time', 'datetime', 'size'],
  nameOf: ({ filename }) => textOf(filename),
  irreversible: { delete: 'The file is gone for good.' },
};

const backUp: Command = {
  tool: 'create_console_backup',
  type: backups.type,
  path: PATH,
  irreversible: 'It changes no setting.',
  send: (site, { after }) => site.send('classic', 'POST', PATH, after, { timeoutMs: 180_000 }),
};

class DeleteArgs extends WriteArgs {
  @Arg.text() filename!: string;
}

@Period()
class BackupListArgs extends ListArgs {}

@NetworkArea('console_backups', backups, backUp)
export class ConsoleBackupTools {
  constructor(
    private readonly network: NetworkApi,
    private readonly scope: SiteScope,
  ) {}

  @Tool({
    name: 'list_console_backups',
    effect: 'read',
    description: "List the Network application's automatic backup files.",
    keywords: 'unf autobackup snapshots',
    rows: backups.summary,
  })
  list({ controller }: BackupListArgs): Promise<Fields[]> {
    return this.network.on(controller).list(backups);
  }

  @Tool({
    name: 'create_console_backup',
    effect: 'write',
    description:
      "Have the console write a .unf backup of its settings, and give the file's path there.",
    keywords: 'save snapshot before upgrade back up',
  })
  create({ controller }: WriteArgs, call: ToolCall): Change {
    this.wholeConsole(controller, call);
    const step = stepOf(backUp, { id: 'console', name: 'console' }, { cmd: 'backup', days: 0 });
    return {
      ...commandChange("Back up the console's settings", step),
      result: ({ reply }) => ({ accepted: true, url: fieldsIn(reply).url }),
    };
  }

  @Tool({
    name: 'delete_console_backup',
    effect: 'destructive',
    confirm: true,
    description: 'Delete an automatic backup file from the console.',
    keywords: 'unf autobackup free space',
  })
  delete({ controller, filename }: DeleteArgs, call: ToolCall): Promise<Change> {
    return this.wholeConsole(controller, call).planDelete(backups, filename);
  }

  private wholeConsole(controller: string, call: ToolCall): SitePlanner {
    const site = this.network.on(controller);
    this.scope.requireWhole(site.unifi.controller, call, 'A backup');
    return site;
  }
}
