import { IsNumber, Min } from 'class-validator';
import { Arg, type Change, type Fields, ListArgs, Tool, WriteArgs } from '../../../index.js';
import { unconfirmedWarning } from '../../../internal.js';
import {
  createChange,
  fieldsOf,
  NetworkApi,
  NetworkArea,
  RecordRef,
  RecordUpdate,
} from '../core/index.js';
import { hotspotPackages } from './hotspot-packages.js';

class CreateArgs extends WriteArgs {
  @Arg.text('', { maxLength: 128 }) name!: string;
  @IsNumber() @Min(0) amount: number = 0;
  @Arg.text() currency: string = 'USD';
  @Arg.integer('If paid', { min: 1 }) hours: number | null = null;
  @Arg.integer('If free', { min: 1 }) trial_duration_minutes: number | null = null;
}

@NetworkArea('hotspot_packages', hotspotPackages)
export class HotspotPackageTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'list_hotspot_packages',
    effect: 'read',
    description: 'List the paid and trial access plans of the guest portal.',
    keywords: 'price billing wifi',
    rows: hotspotPackages.summary,
  })
  list(args: ListArgs): Promise<Fields[]> {
    return this.network.on(args.controller).list(hotspotPackages);
  }

  @Tool({
    name: 'create_hotspot_package',
    effect: 'write',
    description: 'Add a guest access plan. A paid one needs payments set up in the portal.',
    keywords: 'sell charge price billing wifi',
  })
  async create(args: CreateArgs): Promise<Change> {
    const site = this.network.on(args.controller);
    const step = await site.createStep(hotspotPackages, fieldsOf(args));
    // Every report of an accepted package is of a free one.
    const warnings = args.amount > 0 ? [unconfirmedWarning(step)] : undefined;
    return { ...createChange(hotspotPackages, step), warnings };
  }

  @Tool({
    name: 'update_hotspot_package',
    effect: 'write',
    description: "Change a guest access plan's name, price, duration or limits.",
    keywords: 'billing wifi',
  })
  update({ controller, id, updates }: RecordUpdate): Promise<Change> {
    return this.network.on(controller).planUpdate(hotspotPackages, id, updates);
  }

  @Tool({
    name: 'delete_hotspot_package',
    effect: 'destructive',
    confirm: true,
    description: 'Delete a guest access plan.',
    keywords: 'billing wifi',
  })
  delete({ controller, id }: RecordRef): Promise<Change> {
    return this.network.on(controller).planDelete(hotspotPackages, id);
  }
}
