import { type Change, type Fields, type Step, Tool, ToolError } from '../../../index.js';
import { unconfirmedWarning } from '../../../internal.js';
import { ProtectApi } from '../api/protect-api.js';
import { ProtectArea } from '../protect-area.js';
import { planUpdate, settingsStep } from '../steps/plans.js';
import { Target } from '../steps/target.js';
import {
  type CameraWriteRef,
  PrivacyArgs,
  ProvisionArgs,
  RecordingModeArgs,
  SensitivityArgs,
} from './camera.args.js';
import { describeCamera } from './camera.js';
import { modePatch, privacyPatch, retentionPatch, sensitivityPatch } from './recording-patches.js';

/** Cameras are known to hold a sensitivity and a retention time, but no write of either is known. */
const UNCONFIRMED = ['set_motion_sensitivity', 'provision_camera'];

function warningsOf(steps: readonly Step[]): string[] {
  return steps.filter(({ tool }) => UNCONFIRMED.includes(tool)).map(unconfirmedWarning);
}

@ProtectArea('cameras')
export class RecordingTools {
  constructor(private readonly protect: ProtectApi) {}

  @Tool({
    name: 'set_camera_recording_mode',
    effect: 'destructive',
    description:
      'Make a camera record always, on detections only, or never. Needs a console login.',
    keywords: 'stop start pause continuous 24/7',
  })
  async setMode(args: RecordingModeArgs): Promise<Change> {
    const camera = await this.camera(args, 'Setting the recording mode');
    const patch = modePatch(camera, args.mode);
    return planUpdate('set_camera_recording_mode', camera, patch, describeCamera);
  }

  @Tool({
    name: 'set_camera_privacy_mode',
    effect: 'destructive',
    description:
      "Black out a camera's whole picture, or show it again. The microphone stays as it is. Needs a console login.",
    keywords: 'blind hide mask cover',
  })
  async setPrivacy(args: PrivacyArgs): Promise<Change> {
    const camera = await this.camera(args, 'Setting privacy mode');
    const patch = privacyPatch(camera, args.enabled);
    return planUpdate('set_camera_privacy_mode', camera, patch, describeCamera);
  }

  @Tool({
    name: 'set_motion_sensitivity',
    effect: 'write',
    description: "Set how readily each of a camera's motion zones triggers. Needs a console login.",
    keywords: 'false alerts',
  })
  async setSensitivity(args: SensitivityArgs): Promise<Change> {
    const camera = await this.camera(args, 'Setting motion sensitivity');
    const patch = sensitivityPatch(camera, args.sensitivity);
    const change = planUpdate('set_motion_sensitivity', camera, patch, describeCamera);
    return { ...change, warnings: warningsOf(change.steps) };
  }

  @Tool({
    name: 'provision_camera',
    effect: 'destructive',
    description:
      "Set a camera's recording mode, retention, motion sensitivity and privacy together, all or nothing. Omitted ones stay. Needs a console login.",
    keywords: 'set up keep footage days',
  })
  async provision(args: ProvisionArgs): Promise<Change> {
    const camera = await this.camera(args, 'Provisioning a camera');
    const { recording_mode: mode, retention_days: days, sensitivity, privacy_enabled } = args;
    const patches: Record<string, Fields | false> = {
      set_camera_recording_mode: mode !== null && modePatch(camera, mode),
      set_motion_sensitivity: sensitivity !== null && sensitivityPatch(camera, sensitivity),
      set_camera_privacy_mode: privacy_enabled !== null && privacyPatch(camera, privacy_enabled),
      // Last, so that no footage is given up for a change that is then rolled back.
      provision_camera: days !== null && retentionPatch(camera, days),
    };
    const steps = Object.entries(patches).flatMap(([tool, patch]) =>
      patch ? [settingsStep(tool, camera, patch)] : [],
    );
    if (steps.length === 0) throw new ToolError('invalid', 'Give at least one setting to change.');

    const changes = steps.map(({ before, after }) => ({ before, after }));
    return {
      summary: `Provision ${camera.label}`,
      steps,
      dryRun: { would_update: { camera_id: camera.id, changes } },
      warnings: warningsOf(steps),
      result(...outcomes) {
        const now = describeCamera(outcomes.at(-1)?.record ?? {});
        return {
          summary: `Provisioned ${camera.label}`,
          recording: now.recordingSettings ?? null,
          sensitivity: now.motionSettings ?? null,
          privacy: now.privacyMask ?? null,
        };
      },
    };
  }

  private camera({ controller, camera_id }: CameraWriteRef, what: string): Promise<Target> {
    const protect = this.protect.on(controller);
    return Target.find(protect, 'camera', camera_id, { api: 'internal', for: what });
  }
}
