import { Module } from '@nestjs/common';
import { AlarmTools } from './alarm/alarm.tools.js';
import { ArmProfileTools } from './alarm/arm-profile.tools.js';
import { ProtectApi } from './api/protect-api.js';
import { CameraTools } from './cameras/camera.tools.js';
import { PtzTools } from './cameras/ptz.tools.js';
import { RecordingTools } from './cameras/recording.tools.js';
import { CameraSettingsTools } from './cameras/settings.tools.js';
import { StreamTools } from './cameras/stream.tools.js';
import { TransactionTools } from './cameras/transaction.tools.js';
import { DeviceTools } from './devices/device.tools.js';
import { OutputTools } from './devices/output.tools.js';
import { DeviceSettingsTools } from './devices/settings.tools.js';
import { CameraTimeline } from './events/camera-timeline.js';
import { EventHistory } from './events/event-history.js';
import { EventTools } from './events/event.tools.js';
import { FootageTools } from './events/footage.tools.js';
import { ProtectFeed } from './events/protect-feed.js';
import { SearchTools } from './events/search.tools.js';
import { guidance } from './guidance.js';
import { LiveViewTools } from './live-views/live-view.tools.js';
import { RecordSteps } from './steps/record.steps.js';
import { SwitchSteps } from './steps/switch.steps.js';
import { ProtectGlossary } from './system/protect-glossary.js';
import { RecorderTimeZone } from './system/recorder-time-zone.js';
import { SystemTools } from './system/system.tools.js';

@Module({
  providers: [
    ProtectApi,
    ProtectFeed,
    EventHistory,
    CameraTimeline,
    RecordSteps,
    SwitchSteps,
    CameraTools,
    RecordingTools,
    CameraSettingsTools,
    PtzTools,
    StreamTools,
    TransactionTools,
    EventTools,
    FootageTools,
    SearchTools,
    DeviceTools,
    DeviceSettingsTools,
    OutputTools,
    LiveViewTools,
    AlarmTools,
    ArmProfileTools,
    SystemTools,
    RecorderTimeZone,
    ProtectGlossary,
    ...guidance,
  ],
})
export class ProtectModule {}
