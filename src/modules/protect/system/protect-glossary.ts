import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Glossaries, type Glossary, Wordings } from '../../../index.js';
import { PROTECT_WORDING } from './protect-wording.js';

const GLOSSARY: Glossary = {
  names: [
    { list: 'list_cameras', fields: ['camera', 'cameras', 'cameraId', 'cameraIds'] },
    { list: 'list_live_views', fields: ['liveview'] },
    { list: 'list_arm_profiles', fields: ['armProfileId'] },
  ],
  figures: {
    score: 'scorePct',
    confidence: 'confidencePct',
    volume: 'volumePct',
    micVolume: 'micVolumePct',
    sensitivity: 'sensitivityPct',
    pirSensitivity: 'pirSensitivityPct',
    pirDuration: 'pirDurationMs',
    activationDelay: 'activationDelayMs',
    cycleInterval: 'cycleIntervalSeconds',
    'storage.used': 'usedBytes',
    'recordingSpace.total': 'totalBytes',
    'recordingSpace.used': 'usedBytes',
    'recordingSpace.available': 'availableBytes',
    'devices.size': 'sizeBytes',
    'temperature.value': 'celsius',
    'humidity.value': 'percent',
    'light.value': 'lux',
  },
};

/** Tells the host what the ids and figures in Protect's replies mean, and how its steps read. */
@Injectable()
export class ProtectGlossary implements OnModuleInit {
  constructor(
    private readonly glossaries: Glossaries,
    private readonly wordings: Wordings,
  ) {}

  onModuleInit(): void {
    this.wordings.set('protect', PROTECT_WORDING);
    this.glossaries.add('protect', GLOSSARY);
  }
}
