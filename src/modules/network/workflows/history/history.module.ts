import { Module } from '@nestjs/common';
import { CoreModule } from '../../core/index.js';
import { GuardrailsModule } from '../../reachability/guardrails/guardrails.module.js';
import { Announcer } from './announcer.js';
import { HistoryStore } from './history-store.js';
import { HistoryTimeline } from './history-timeline.js';
import { HistoryTools } from './history.tools.js';
import { NoteSchedule } from './note-schedule.js';
import { OutsideChangeSource } from './outside-change-source.js';
import { Recorder } from './recorder.js';

@Module({
  imports: [CoreModule, GuardrailsModule],
  providers: [
    HistoryTools,
    HistoryTimeline,
    HistoryStore,
    Recorder,
    NoteSchedule,
    Announcer,
    OutsideChangeSource,
  ],
})
export class HistoryModule {}
