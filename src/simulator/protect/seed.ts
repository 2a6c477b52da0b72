import { HOUR_MS } from '../../common/time/duration.js';
import { uuid } from '../ids.js';
import type { Row } from '../simulated-app.js';
import { seedCameras } from './seed-cameras.js';
import { type Collections, device, idOf, VERSION } from './state.js';

const OWNER = idOf('owner');
const DOORBELL = idOf('Front Doorbell');

const wireless = (percentage: number | null): Row => ({
  wirelessConnectionState: {
    signalState: { signalQuality: 82, signalStrength: -61 },
    batteryStatus: { percentage, isLow: false },
    bridge: idOf('Hall Bridge'),
  },
});

const range = (margin: number): Row => ({
  isEnabled: true,
  margin,
  lowThreshold: null,
  highThreshold: null,
});

const slot = (camera: string): Row => ({
  cameras: [idOf(camera)],
  cycleMode: 'time',
  cycleInterval: 10,
});

function liveView(name: string, cameras: string[]): Row {
  const layout = { layout: cameras.length, slots: cameras.map(slot) };
  const kind = { modelKey: 'liveview', isDefault: name === 'Default', isGlobal: true };
  return { id: idOf(name), name, ...kind, owner: OWNER, ...layout };
}

export function armProfile(fields: Row, now: number): Row {
  return { ...fields, creator: OWNER, createdAt: now, updatedAt: now };
}

function sensor(now: number): Row {
  const detector = { isEnabled: true, sensitivity: 80, sensitivityWhenArmed: 80 };
  return device('sensor', 'Kitchen Window', 'UFP-SENSE', {
    mountType: 'window',
    batteryStatus: { percentage: 76, isLow: false },
    stats: {
      light: { value: 140, status: 'neutral' },
      humidity: { value: 46, status: 'neutral' },
      temperature: { value: 20.5, status: 'neutral' },
    },
    lightSettings: range(10),
    humiditySettings: range(1),
    temperatureSettings: range(0.1),
    motionSettings: { ...detector },
    glassBreakSettings: { ...detector, isEnabled: false },
    alarmSettings: { isEnabled: false },
    leakSettings: { isInternalEnabled: false, isExternalEnabled: false },
    scheduleMode: 'always',
    armProfileIds: null,
    hasCustomSensitivityWhenArmed: false,
    isOpened: false,
    openStatusChangedAt: now - 5 * HOUR_MS,
    isMotionDetected: false,
    motionDetectedAt: null,
    alarmTriggeredAt: null,
    leakDetectedAt: null,
    externalLeakDetectedAt: null,
    tamperingDetectedAt: null,
    ...wireless(76),
  });
}

function hardware(now: number): Omit<Collections, 'liveviews' | 'arm-profiles' | keyof People> {
  const led = (): Row => ({ ledSettings: { isEnabled: true } });
  const output = { delay: null, pulseDuration: null, state: 'off', rebootState: 'off' };
  const station = (name: string, type: string, isAlarmHub: boolean): Row[] => [
    device('linkstation', name, type, { isAlarmHub, lastEvent: null, ...led() }),
  ];
  return {
    cameras: seedCameras(now),
    sensors: [sensor(now)],
    lights: [
      device('light', 'Driveway Floodlight', 'UP FloodLight', {
        lightModeSettings: { mode: 'motion', enableAt: 'dark' },
        lightDeviceSettings: {
          isIndicatorEnabled: true,
          pirDuration: 30_000,
          pirSensitivity: 60,
          ledLevel: 4,
        },
        lightOnSettings: { isLedForceOn: false },
        isLightForceEnabled: false,
        isDark: false,
        isLightOn: false,
        lastMotion: null,
        isPirMotionDetected: false,
        camera: idOf('Driveway'),
      }),
    ],
    chimes: [
      device('chime', 'Hall Chime', 'UP Chime', {
        cameraIds: [DOORBELL],
        ringSettings: [
          { cameraId: DOORBELL, repeatTimes: 1, ringtoneId: idOf('tone'), volume: 70 },
        ],
      }),
    ],
    viewers: [
      device('viewer', 'Office Screen', 'UP Viewport', {
        liveview: idOf('Default'),
        streamLimit: 16,
      }),
    ],
    bridges: [
      device('bridge', 'Hall Bridge', 'UFP-UAP-B', { platform: null, clients: [], maxClients: 7 }),
    ],
    aiports: [],
    sirens: [
      device('siren', 'Yard Siren', 'Siren', {
        volume: 80,
        sirenStatus: { isActive: false, activatedAt: null, duration: null },
        connectionType: 'lora',
        ...led(),
        ...wireless(91),
      }),
    ],
    relays: [
      device('relay', 'Garden Relay', 'Relay', {
        outputs: [
          { id: 0, name: 'Sprinkler', type: 'valve', ...output },
          { id: 1, name: 'Pond pump', type: 'custom', ...output },
        ],
        inputs: [],
        ...led(),
        ...wireless(null),
      }),
    ],
    speakers: [
      device('speaker', 'Yard Speaker', 'Speaker', {
        volume: 60,
        micVolume: 50,
        isMicEnabled: true,
        speakerState: { status: 'idle', mode: 'listen' },
        featureFlags: { hasMic: true },
      }),
    ],
    fobs: [
      device('fob', 'Spare Fob', 'Fob', {
        awayState: 'ONLINE',
        buttonLabels: 'securityActions',
        featureFlags: { buttons: ['arm', 'disarm', 'panic'] },
        ...wireless(88),
      }),
    ],
    'link-stations': station('Loft Station', 'SuperLink', false),
    'alarm-hubs': station('Alarm Hub', 'Alarm Hub', true),
  };
}

type People = Pick<Collections, 'users' | 'ulp-users' | 'keyrings'>;

function people(now: number): People {
  const id = uuid('protect:owner');
  const person = { firstName: 'Robin', lastName: 'Vale', email: 'robin@example.com' };
  const finger = { registryType: 'fingerprint', registryId: '1', lastActivity: now - HOUR_MS };
  return {
    users: [{ id: OWNER, modelKey: 'user', name: 'Robin Vale', ucoreUserId: id, ...person }],
    'ulp-users': [{ id, modelKey: 'ulpUser', fullName: 'Robin Vale', status: 'ACTIVE', ...person }],
    keyrings: [
      { id: idOf('key'), modelKey: 'keyring', deviceId: DOORBELL, ulpUser: id, ...finger },
    ],
  };
}

export function seedCollections(now: number): Collections {
  const profile = (name: string, recordEverything: boolean, schedules: Row[]): Row => {
    const rules = { automations: [], activationDelay: 0 };
    return armProfile({ id: idOf(name), name, recordEverything, schedules, ...rules }, now);
  };
  return {
    ...hardware(now),
    ...people(now),
    liveviews: [
      liveView('Default', ['Front Doorbell', 'Driveway', 'Back Yard', 'Workshop']),
      liveView('Street', ['Front Doorbell', 'Driveway']),
    ],
    'arm-profiles': [
      profile('Away', true, []),
      profile('Night', false, [{ start: '0 23 * * *', end: '0 6 * * *' }]),
    ],
  };
}

export function seedNvr(): Row {
  const { state: _state, ...nvr } = device('nvr', 'Harbour Studio', 'UDM-PRO');
  return {
    ...nvr,
    doorbellSettings: {
      defaultMessageText: 'WELCOME',
      defaultMessageResetTimeoutMs: 60_000,
      customMessages: [],
      customImages: [],
    },
    armMode: {
      status: 'disabled',
      armProfileId: idOf('Away'),
      armedAt: null,
      willBeArmedAt: null,
      breachDetectedAt: null,
      breachEventCount: 0,
      breachTriggerEventId: null,
      breachEventId: null,
    },
    version: VERSION,
    timezone: 'UTC',
    isRecordingDisabled: false,
    recordingRetentionDurationMs: null,
    storageStats: { recordingSpace: { total: 4e12, used: 95e10, available: 305e10 } },
    systemInfo: { storage: { devices: [{ model: 'HDD 4TB', size: 4e12, healthy: true }] } },
  };
}
