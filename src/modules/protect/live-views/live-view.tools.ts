import { ArrayNotEmpty, IsNotEmpty, IsOptional } from 'class-validator';
import {
  Arg,
  type Change,
  type Fields,
  ListArgs,
  Tool,
  ToolError,
  WriteArgs,
} from '../../../index.js';
import { given } from '../api/fields.js';
import { ProtectApi } from '../api/protect-api.js';
import type { ProtectClient } from '../api/protect-client.js';
import { ProtectArea } from '../protect-area.js';
import { planCreate, planUpdate } from '../steps/plans.js';
import { Target } from '../steps/target.js';

const SLOTS = { maxItems: 26 };

class Slot {
  @Arg.list('string', 'Ids or names', { maxItems: 64 }) cameras!: string[];
  @Arg.choice(['time', 'motion']) cycle: string = 'time';
  @Arg.integer('', { min: 1, max: 3600 }) seconds: number = 10;
}

class CreateLiveViewArgs extends WriteArgs {
  @IsNotEmpty() @Arg.text('', { maxLength: 255 }) name!: string;
  @ArrayNotEmpty() @Arg.list(Slot, 'One for each tile', SLOTS) slots!: Slot[];
  @Arg.flag('Every user sees it') shared: boolean = true;
  @IsOptional() @Arg.text("A user; by default the default view's owner") owner?: string;
}

class UpdateLiveViewArgs extends WriteArgs {
  @Arg.text('Id or name') live_view_id!: string;
  @IsOptional() @IsNotEmpty() @Arg.text('', { maxLength: 255 }) name?: string;
  @IsOptional() @ArrayNotEmpty() @Arg.list(Slot, 'Replaces all tiles', SLOTS) slots?: Slot[];
  @IsOptional() @Arg.flag('Every user sees it') shared?: boolean;
}

class ViewerArgs extends WriteArgs {
  @Arg.text('Id or name') device_id!: string;
  @Arg.text('Id or name; empty for none') live_view_id!: string;
}

@ProtectArea('live_views')
export class LiveViewTools {
  constructor(private readonly protect: ProtectApi) {}

  @Tool({
    name: 'list_live_views',
    effect: 'read',
    description: 'List the saved camera grids and the cameras in each tile.',
    rows: ['id', 'name', 'isDefault', 'isGlobal', 'layout', 'slots'],
    keywords: 'multiview layout',
  })
  list(args: ListArgs): Promise<Fields[]> {
    return this.protect.on(args.controller).list('live_view');
  }

  @Tool({
    name: 'create_live_view',
    effect: 'write',
    description: "Save a grid of cameras. Only Protect's own app can delete one.",
    keywords: 'multiview layout wall',
  })
  async create(args: CreateLiveViewArgs): Promise<Change> {
    const protect = this.protect.on(args.controller);
    const api = protect.require('Creating a live view', 'integration');
    const fields = {
      name: args.name,
      isDefault: false,
      isGlobal: args.shared,
      owner: await ownerOf(protect, args.owner),
      ...(await layoutOf(protect, args.slots)),
    };
    // The API asks for a whole record, even the id that it is about to choose.
    return planCreate('live_view', fields, { api, filler: { id: '', modelKey: 'liveview' } });
  }

  @Tool({
    name: 'update_live_view',
    effect: 'write',
    description: 'Rename a camera grid, or change its tiles or who sees it.',
    keywords: 'multiview layout',
  })
  async update(args: UpdateLiveViewArgs): Promise<Change> {
    const protect = this.protect.on(args.controller);
    const view = await Target.find(protect, 'live_view', args.live_view_id);
    const layout = args.slots && (await layoutOf(protect, args.slots));
    const patch = given({ name: args.name, isGlobal: args.shared, ...layout });
    return planUpdate('update_live_view', view, patch);
  }

  @Tool({
    name: 'set_viewer_live_view',
    effect: 'write',
    description: 'Choose the camera grid that a viewer puts on its screen.',
    keywords: 'viewport tv monitor',
  })
  async show({ controller, device_id, live_view_id }: ViewerArgs): Promise<Change> {
    const protect = this.protect.on(controller);
    const viewer = await Target.find(protect, 'viewer', device_id);
    const view = live_view_id.trim() ? await protect.find('live_view', live_view_id) : undefined;
    // So that the plan can name the view that it takes off the screen.
    if (!view) await protect.list('live_view');
    return planUpdate('set_viewer_live_view', viewer, { liveview: view?.id ?? null });
  }
}

async function layoutOf(protect: ProtectClient, tiles: readonly Slot[]): Promise<Fields> {
  const slots = tiles.map(async ({ cameras, cycle, seconds }) => ({
    cameras: await protect.idsOf('camera', cameras),
    cycleMode: cycle,
    cycleInterval: seconds,
  }));
  return { layout: tiles.length, slots: await Promise.all(slots) };
}

async function ownerOf(protect: ProtectClient, user: string | undefined): Promise<unknown> {
  if (user) return (await protect.find('user', user)).id;
  // The users only give the plan the owner's name, and the key may lack the right to list them.
  const [views] = await Promise.all([
    protect.list('live_view'),
    protect.list('user').catch(() => []),
  ]);
  const owner = views.find(({ isDefault }) => isDefault)?.owner;
  if (owner) return owner;
  throw new ToolError('invalid', 'Give an owner, from list_protect_users.');
}
