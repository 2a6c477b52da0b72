import { type Change, type Fields, Tool, ToolError } from '../../../index.js';
import { hasStatus } from '../../../internal.js';
import { given } from '../api/fields.js';
import { DEVICE_KINDS, type DeviceKind, KINDS } from '../api/kinds.js';
import { ProtectApi } from '../api/protect-api.js';
import { type ProtectClient } from '../api/protect-client.js';
import { ProtectArea } from '../protect-area.js';
import { planCommand, planUpdate } from '../steps/plans.js';
import { Target } from '../steps/target.js';
import { DeviceListArgs, DeviceRef, DeviceSettingsArgs, RestartArgs } from './device.args.js';

@ProtectArea('devices')
export class DeviceTools {
  constructor(private readonly protect: ProtectApi) {}

  @Tool({
    name: 'list_protect_devices',
    effect: 'read',
    description:
      'List Protect hardware other than cameras, with connection state, battery and present readings.',
    rows: [
      'kind',
      'id',
      'name',
      'type',
      'state',
      'batteryStatus',
      'isLightOn',
      'isOpened',
      'isMotionDetected',
      'stats.temperature',
      'stats.humidity',
      'stats.light',
      'cameraIds',
      'liveview',
      'volume',
      'sirenStatus.isActive',
      'outputs',
      'awayState',
    ],
    keywords: 'floodlights sensors chimes viewers sirens relays speakers temperature humidity leak',
  })
  async list({ controller, kind }: DeviceListArgs): Promise<Fields[] | Fields> {
    const protect = this.protect.on(controller);
    if (kind) return devicesOf(protect, kind);

    // Fails on a console without Protect. After it, a 404 means a kind newer than this version.
    await protect.list('camera');
    const lists = await Promise.allSettled(DEVICE_KINDS.map((each) => devicesOf(protect, each)));
    const result = lists.flatMap((list) => (list.status === 'fulfilled' ? list.value : []));
    const unread = lists.flatMap((list, index) =>
      list.status === 'rejected'
        ? `${DEVICE_KINDS[index]} (${whyUnread(protect, list.reason)})`
        : [],
    );
    if (unread.length === 0) return result;
    return { result, complete: false, note: `Not listed: ${unread.join(', ')}.` };
  }

  @Tool({
    name: 'get_protect_device',
    effect: 'read',
    description: 'Show every setting and reading of one Protect device other than a camera.',
    keywords: 'sensor temperature humidity battery',
  })
  get({ controller, kind, device_id }: DeviceRef): Promise<Fields> {
    return this.protect.on(controller).find(kind, device_id);
  }

  @Tool({
    name: 'update_protect_device',
    effect: 'write',
    description:
      'Rename a Protect device other than a camera, or set its volume, microphone or status light.',
    keywords: 'speaker sensor chime siren',
  })
  async update(args: DeviceSettingsArgs): Promise<Change> {
    if (args.kind === 'siren' && args.volume === 0) {
      throw new ToolError('invalid', "A siren's volume is 1 to 100.");
    }
    const device = await Target.find(this.protect.on(args.controller), args.kind, args.device_id);
    const patch = given({
      name: args.name,
      ledSettings: { isEnabled: args.status_light },
      volume: args.volume,
      isMicEnabled: args.mic_enabled,
      micVolume: args.mic_volume,
    });
    const settable = ['name', ...(KINDS[args.kind].settings ?? [])];
    const refused = Object.keys(patch).find((field) => !settable.includes(field));
    if (refused) throw new ToolError('unsupported', `Cannot set ${refused} of ${device.label}.`);
    return planUpdate('update_protect_device', device, patch);
  }

  @Tool({
    name: 'restart_protect_device',
    effect: 'destructive',
    description:
      'Reboot a camera, light, chime or viewer. A camera records nothing meanwhile. Needs a console login.',
    keywords: 'frozen stuck',
  })
  async restart({ controller, kind, device_id }: RestartArgs): Promise<Change> {
    const device = await Target.find(this.protect.on(controller), kind, device_id, {
      api: 'internal',
      for: 'Restarting a device',
    });
    return planCommand(device.step('restart_protect_device'), {
      summary: `Restart ${device.label}`,
      path: `${device.path}/reboot`,
      irreversible: 'A restart cannot be taken back.',
    });
  }
}

async function devicesOf(protect: ProtectClient, kind: DeviceKind): Promise<Fields[]> {
  return (await protect.list(kind)).map((device) => ({ kind, ...device }));
}

/** Any other failure fails the whole list. */
function whyUnread(protect: ProtectClient, error: unknown): string {
  if (hasStatus(error, 404)) return 'not in this Protect version';
  if (!(error instanceof ToolError) || error.kind !== 'unsupported') throw error;
  return protect.can('integration') ? 'needs a console login' : 'needs an API key';
}
