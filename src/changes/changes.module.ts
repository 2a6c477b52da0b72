import { Module } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { ApprovalWebhook } from './approval-webhook.js';
import { ChangeRunner } from './change-runner.js';
import { Journal } from './journal.js';
import { JournalUpkeep } from './journal-upkeep.js';
import { StepHandlers } from './step-handlers.js';
import { StepJournal } from './step-journal.js';
import { UndoPlanner } from './undo-planner.js';

const exported = [ApprovalWebhook, ChangeRunner, Journal, JournalUpkeep, StepJournal, UndoPlanner];

@Module({ imports: [DiscoveryModule], providers: [...exported, StepHandlers], exports: exported })
export class ChangesModule {}
