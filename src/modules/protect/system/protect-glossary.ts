import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Glossaries, type Glossary } from '../../../index.js';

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

/** Tells the host what the ids and figures in Protect's replies mean. */
@Injectable()
export class ProtectGlossary implements OnModuleInit {
  constructor(private readonly glossaries: Glossaries) {}

  onModuleInit(): void {
    this.glossaries.add('protect', GLOSSARY);
  }
}
