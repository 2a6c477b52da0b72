import { Arg, type Change, type Fields, ListArgs, Tool, WriteArgs } from '../../../../index.js';
import { fieldsOf, NetworkApi, NetworkArea, RecordRef, RecordUpdate } from '../../core/index.js';
import { bandwidthGroups, UNLIMITED } from './bandwidth-groups.js';

class CreateArgs extends WriteArgs {
  @Arg.text('', { maxLength: 128 }) name!: string;
  @Arg.integer('kbit/s; -1 is unlimited') qos_rate_max_down: number = UNLIMITED;
  @Arg.integer() qos_rate_max_up: number = UNLIMITED;
}

@NetworkArea('bandwidth_groups', bandwidthGroups)
export class BandwidthGroupTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'list_bandwidth_groups',
    effect: 'read',
    description: 'List the Wi-Fi speed limits (user groups), in kbit/s for each client.',
    keywords: 'profile throttle',
    rows: bandwidthGroups.summary,
  })
  list(args: ListArgs): Promise<Fields[]> {
    return this.network.on(args.controller).list(bandwidthGroups);
  }

  @Tool({
    name: 'create_bandwidth_group',
    effect: 'write',
    description: "Add a Wi-Fi speed limit, to be named in a WLAN's usergroup_id.",
    keywords: 'user group profile throttle guests mbps cap',
  })
  create(args: CreateArgs): Promise<Change> {
    return this.network.on(args.controller).planCreate(bandwidthGroups, fieldsOf(args));
  }

  @Tool({
    name: 'update_bandwidth_group',
    effect: 'write',
    description: 'Rename a Wi-Fi speed limit, or change its rates.',
    keywords: 'throttle mbps cap faster slower',
  })
  update({ controller, id, updates }: RecordUpdate): Promise<Change> {
    return this.network.on(controller).planUpdate(bandwidthGroups, id, updates);
  }

  @Tool({
    name: 'delete_bandwidth_group',
    effect: 'destructive',
    confirm: true,
    description: 'Delete a Wi-Fi speed limit that nothing uses.',
    keywords: 'throttle cap',
  })
  delete({ controller, id }: RecordRef): Promise<Change> {
    return this.network.on(controller).planDelete(bandwidthGroups, id);
  }
}
