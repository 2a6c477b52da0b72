import {
  Arg,
  type Change,
  findRecord,
  recordPath,
  textOf,
  Tool,
  type ToolCall,
  ToolError,
  WriteArgs,
} from '../../../../index.js';
import { type Command, commandChange, NetworkApi, NetworkArea, stepOf } from '../../core/index.js';
import { lastHours } from '../window.js';
import { ALARMS, readEvents } from './events.js';
import { messageIn } from './system-log.js';

const MANAGER = 'cmd/evtmgr';
const ALL = { id: 'all', name: 'all' };
/** As far back as `list_alarms` looks. */
const MAX_HOURS = 720;

const archive: Command = {
  tool: 'archive_alarms',
  type: 'alarm',
  path: MANAGER,
  irreversible: 'The console cannot open an alarm again.',
  send: (site, { id, after }) => {
    const isAll = id === ALL.id;
    if (after?.source === ALARMS.former) {
      const body = isAll ? { cmd: 'archive-all-alarms' } : { cmd: 'archive-alarm', _id: id };
      return site.send('classic', 'POST', MANAGER, body);
    }
    const path = isAll
      ? `${ALARMS.current}/mark-all-as-read`
      : `${recordPath(ALARMS.current, id)}/mark-as-read`;
    return site.send('v2', 'PUT', path, {});
  },
};

class ArchiveArgs extends WriteArgs {
  @Arg.text() alarm_id: string = '';
  @Arg.flag() all: boolean = false;
}

@NetworkArea('observability', archive)
export class AlarmTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'archive_alarms',
    effect: 'write',
    description: 'Mark one Network alarm, or all, as read.',
    keywords: 'acknowledge dismiss clear alerts',
  })
  async archive({ controller, alarm_id, all }: ArchiveArgs, { now }: ToolCall): Promise<Change> {
    if (all === (alarm_id.trim() !== '')) {
      throw new ToolError('invalid', 'Give either alarm_id or all.');
    }
    const site = this.network.on(controller);
    const { rows, source } = await readEvents(site, ALARMS, lastHours(MAX_HOURS, now));
    if (all) return commandChange('Archive all alarms', stepOf(archive, ALL, { source }));
    const alarm = findRecord(rows, alarm_id, { noun: 'open alarm', ids: ['id', '_id'] });
    const target = { id: textOf(alarm.id ?? alarm._id), name: messageIn(alarm) };
    return commandChange(`Archive the alarm '${target.name}'`, stepOf(archive, target, { source }));
  }
}
