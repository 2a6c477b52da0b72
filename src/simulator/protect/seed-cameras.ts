import { HOUR_MS } from '../../common/time/duration.js';
import type { Row } from '../simulated-app.js';
import { device } from './state.js';

const WHOLE_PICTURE = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
];

/** The neighbour's window. */
const CORNER_ZONE = {
  id: 1,
  name: 'Neighbour',
  color: '#85BCEC',
  points: WHOLE_PICTURE.map(([x = 0, y = 0]) => [x * 0.15, y * 0.25]),
};

const CAMERAS = [
  { name: 'Front Doorbell', model: 'G4 Doorbell Pro', mode: 'always' },
  { name: 'Driveway', model: 'G5 Bullet', mode: 'always', privacyZones: [CORNER_ZONE] },
  { name: 'Back Yard', model: 'G5 PTZ', mode: 'detections' },
  { name: 'Workshop', model: 'G3 Flex', mode: 'detections', offline: true },
];

export function seedCameras(now: number): Row[] {
  return CAMERAS.map(({ name, model, mode, privacyZones = [], offline = false }, index) => {
    const isDoorbell = model.includes('Doorbell');
    const smart = !model.startsWith('G3');
    const objects = smart
      ? ['person', 'vehicle', 'animal', ...(isDoorbell ? ['package'] : [])]
      : [];
    return device('camera', name, `UVC ${model}`, {
      state: offline ? 'DISCONNECTED' : 'CONNECTED',
      isMicEnabled: true,
      micVolume: 80,
      osdSettings: {
        isNameEnabled: true,
        isDateEnabled: true,
        isLogoEnabled: false,
        isDebugEnabled: false,
        overlayLocation: 'topLeft',
      },
      ledSettings: { isEnabled: true, welcomeLed: isDoorbell, floodLed: false },
      lcdMessage: {},
      activePatrolSlot: null,
      videoMode: 'default',
      hdrType: 'auto',
      hasPackageCamera: isDoorbell,
      smartDetectSettings: { objectTypes: [...objects], audioTypes: [] },
      featureFlags: {
        supportFullHdSnapshot: smart,
        hasHdr: smart,
        smartDetectTypes: objects,
        smartDetectAudioTypes: smart ? ['alrmSmoke', 'alrmCmonx', 'alrmGlassBreak'] : [],
        videoModes: ['default', 'sport', 'slowShutter'],
        hasMic: true,
        hasLedStatus: true,
        hasSpeaker: isDoorbell,
        isDoorbell,
        isPtz: model.includes('PTZ'),
      },

      marketName: model,
      host: `192.168.1.${61 + index}`,
      isConnected: !offline,
      isPairedWithAiPort: false,
      useGlobal: false,
      recordingSettings: { mode, prePaddingSecs: 3, postPaddingSecs: 3, retentionDurationMs: null },
      motionZones: [
        { id: 1, name: 'Default', color: '#AB46BC', points: WHOLE_PICTURE, sensitivity: 50 },
      ],
      privacyZones,
      stats: {
        video: {
          recordingStart: now - 14 * 24 * HOUR_MS,
          recordingEnd: offline ? now - 30 * HOUR_MS : now,
        },
        storage: { used: (4 - index) * 95_000_000_000 },
      },
    });
  }).map((camera) => structuredClone(camera));
}
