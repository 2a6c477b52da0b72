import {
  type Change,
  type Fields,
  fieldsIn,
  numberOf,
  recordsIn,
  Tool,
  ToolError,
} from '../../../index.js';
import { given, withCleared } from '../api/fields.js';
import { ProtectApi } from '../api/protect-api.js';
import { ProtectArea } from '../protect-area.js';
import { planUpdate } from '../steps/plans.js';
import { Target } from '../steps/target.js';
import { ChimeArgs, type Detector, LightArgs, type Range, SensorArgs } from './device.args.js';

/** What Protect takes as the low end of each safe range. */
const LOW_LIMITS = { temperature: [-39, 124], humidity: [1, 99], light: [1, 503_192] } as const;

@ProtectArea('devices')
export class DeviceSettingsTools {
  constructor(private readonly protect: ProtectApi) {}

  @Tool({
    name: 'update_light',
    effect: 'write',
    description: 'Switch a floodlight on, or change when and how brightly it comes on.',
    keywords: 'lamp turn off dim flood',
  })
  async light(args: LightArgs): Promise<Change> {
    const light = await Target.find(this.protect.on(args.controller), 'light', args.device_id);
    const patch = given({
      ...(light.api === 'internal'
        ? { lightOnSettings: { isLedForceOn: args.force_on } }
        : { isLightForceEnabled: args.force_on }),
      lightModeSettings: { mode: args.mode, enableAt: args.active },
      lightDeviceSettings: {
        ledLevel: args.brightness,
        pirSensitivity: args.motion_sensitivity,
        pirDuration: args.on_seconds && args.on_seconds * 1000,
        isIndicatorEnabled: args.status_light,
      },
    });
    return planUpdate('update_light', light, patch);
  }

  @Tool({
    name: 'update_sensor',
    effect: 'write',
    description:
      "Change what a sensor detects, and the safe ranges (°C, %, lux) outside which it alerts. A range's `clear` removes its old bounds.",
    keywords: 'threshold',
  })
  async sensor(sent: SensorArgs): Promise<Change> {
    const args = withCleared(sent);
    const protect = this.protect.on(args.controller);
    const sensor = await Target.find(protect, 'sensor', args.device_id);
    const armed = args.motion?.armed_sensitivity ?? args.glass_break?.armed_sensitivity;
    const patch = given({
      motionSettings: detectorSettings(args.motion),
      glassBreakSettings: detectorSettings(args.glass_break),
      hasCustomSensitivityWhenArmed: typeof armed === 'number' || undefined,
      alarmSettings: { isEnabled: args.alarm_sound },
      scheduleMode: args.detect,
      armProfileIds: args.arm_profiles && (await protect.idsOf('arm_profile', args.arm_profiles)),
    });
    return planUpdate('update_sensor', sensor, {
      ...patch,
      ...rangePatch(sensor, 'temperature', args.temperature),
      ...rangePatch(sensor, 'humidity', args.humidity),
      ...rangePatch(sensor, 'light', args.light),
    });
  }

  @Tool({
    name: 'update_chime',
    effect: 'write',
    description: 'Pair a chime with doorbells, or set how it rings for those already paired.',
    keywords: 'mute loud quiet',
  })
  async chime(sent: ChimeArgs): Promise<Change> {
    const args = withCleared(sent);
    const protect = this.protect.on(args.controller);
    const chime = await Target.find(protect, 'chime', args.device_id);
    const cameraIds = args.doorbells && [...new Set(await protect.idsOf('camera', args.doorbells))];
    // So that the plan can name the doorbells that it unpairs.
    if (cameraIds?.length === 0) await protect.list('camera');
    const ring = given({
      volume: args.volume,
      repeatTimes: args.repeat_times,
      ringtoneId: args.ringtone_id,
    });
    const rings = recordsIn(chime.record.ringSettings);
    const changesRing = Object.keys(ring).length > 0;
    if (changesRing && (cameraIds || rings.length === 0)) {
      throw new ToolError(
        'conflict',
        'Pair the doorbells first, then set the ring in a second call.',
      );
    }
    const ringSettings = changesRing ? rings.map((each) => ({ ...each, ...ring })) : undefined;
    return planUpdate('update_chime', chime, given({ cameraIds, ringSettings }));
  }
}

function detectorSettings(detector: Detector | undefined): Fields {
  return {
    isEnabled: detector?.enabled,
    sensitivity: detector?.sensitivity,
    sensitivityWhenArmed: detector?.armed_sensitivity,
  };
}

function rangePatch(sensor: Target, name: keyof typeof LOW_LIMITS, range?: Range): Fields {
  const field = `${name}Settings`;
  const settings = {
    ...(range?.clear && { lowThreshold: null, highThreshold: null }),
    ...given({ isEnabled: range?.enabled, lowThreshold: range?.low, highThreshold: range?.high }),
  };
  if (Object.keys(settings).length === 0) return {};

  const wanted = { ...fieldsIn(sensor.record[field]), ...settings };
  const [min, max] = LOW_LIMITS[name];
  const low = numberOf(wanted.lowThreshold);
  if (low !== undefined && (low < min || low > max)) {
    throw new ToolError('invalid', `${name}.low must be from ${min} to ${max}.`);
  }
  if (low !== undefined && low >= (numberOf(wanted.highThreshold) ?? Infinity)) {
    throw new ToolError('invalid', `${name}.low must be below ${name}.high.`);
  }
  return { [field]: settings };
}
