import { epochTime, type FieldWording, type Wording } from '../../../index.js';
import { DAY_MS } from '../../../internal.js';

const stream = (quality: string): FieldWording => ({
  label: `${quality} quality stream`,
  says: {
    true: `Share the ${quality} stream of {it}`,
    false: `Stop sharing the ${quality} stream of {it}`,
  },
});

export const PROTECT_WORDING: Wording = {
  subjects: { alarm: () => 'the alarm' },
  terms: {
    alrm: 'alarm',
    osd: 'overlay',
    lcd: 'screen',
    mic: 'microphone',
    pir: 'motion',
    liveview: 'live view',
  },
  fields: {
    // The corners and colour of a zone mean nothing as words.
    points: false,
    color: false,
    id: false,
    ringtoneId: 'ringtone',
    cameraIds: 'cameras',
    armProfileIds: 'arm profiles',
    isGlobal: 'shared with everyone',
    lightModeSettings: 'light',
    lightDeviceSettings: 'light',
    isLightForceEnabled: { says: { true: 'Turn on {it}', false: 'Stop holding {it} on' } },
    armed: { says: { true: 'Arm {it}', false: 'Disarm {it}' } },
    patrol: { says: { stopped: 'Stop the patrol of {it}', '*': 'Start patrol {to} of {it}' } },
    'relay.state': {
      bySummary: ['on', 'off'],
      says: { on: 'Turn on an output of {it}', off: 'Turn off an output of {it}' },
    },
    resetAt: { label: 'end', format: epochTime },
    activationDelay: { unit: 'ms' },
    pirDuration: { unit: 'ms' },
    retentionDurationMs: {
      label: 'retention',
      format: (value) => `${Number(value) / DAY_MS} days`,
    },
    cycleInterval: { unit: 'seconds' },
    high: stream('high'),
    medium: stream('medium'),
    low: stream('low'),
    package: stream('package'),
  },
};
