import { Global, Module } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { ChangeRunner } from './apply/change-runner.js';
import { ChangeAnnouncer } from './change-announcer.js';
import { ChangePolicy } from './change-policy.js';
import { Changes } from './changes.js';
import { EndingPlanner } from './ending/ending-planner.js';
import { EndingRules } from './ending/ending-rules.js';
import { EndingRunner } from './ending/ending-runner.js';
import { KeepPlanner } from './ending/keep-planner.js';
import { TimedChanges } from './ending/timed-changes.js';
import { NoEffectCheck } from './plan/no-effect-check.js';
import { Withholding } from './show/withholding.js';
import { Webhook } from './webhook.js';
import { Approvers } from './hold/approvers.js';
import { Decisions } from './hold/decisions.js';
import { PendingChanges } from './hold/pending-changes.js';
import { ConsoleIdentities } from './identity/console-identities.js';
import { ChangeBrowser } from './journal/change-browser.js';
import { ChangeHistory } from './journal/change-history.js';
import { EndingJournal } from './journal/ending-journal.js';
import { Journal } from './journal/journal.js';
import { JournalReader } from './journal/journal-reader.js';
import { JournalUpkeep } from './journal/journal-upkeep.js';
import { OwnWrites } from './journal/own-writes.js';
import { LateWrites } from './journal/late-writes.js';
import { StepJournal } from './journal/step-journal.js';
import { PlanChecks } from './plan/plan-checks.js';
import { Planner } from './plan/planner.js';
import { PartRecovery } from './rollouts/part-recovery.js';
import { PartRunner } from './rollouts/part-runner.js';
import { RolloutJournal } from './rollouts/rollout-journal.js';
import { RolloutPlanner } from './rollouts/rollout-planner.js';
import { RolloutRunner } from './rollouts/rollout-runner.js';
import { RolloutWatcher } from './rollouts/rollout-watcher.js';
import { SecretCollector } from './collect/secret-collector.js';
import { SecretStore } from './collect/secret-store.js';
import { ChangeDescriber } from './show/change-describer.js';
import { PlanWords } from './show/words/plan-words.js';
import { Wordings } from './show/words/wording.js';
import { StepHandlers } from './step-handlers.js';
import { UnattendedAudit } from './unattended-audit.js';
import { OutsideChanges } from './undo/outside-changes.js';
import { UndoPlanner } from './undo/undo-planner.js';

const exported = [
  SecretCollector,
  Changes,
  Decisions,
  Approvers,
  Withholding,
  ChangeBrowser,
  ChangeHistory,
  ChangeDescriber,
  Wordings,
  Journal,
  JournalReader,
  OwnWrites,
  OutsideChanges,
  ConsoleIdentities,
  Webhook,
  UnattendedAudit,
];

@Global()
@Module({
  imports: [DiscoveryModule],
  providers: [
    ...exported,
    Planner,
    PlanChecks,
    NoEffectCheck,
    PlanWords,
    PendingChanges,
    ChangeRunner,
    LateWrites,
    UndoPlanner,
    ChangePolicy,
    SecretStore,
    StepHandlers,
    StepJournal,
    JournalUpkeep,
    ChangeAnnouncer,
    EndingJournal,
    EndingPlanner,
    EndingRules,
    EndingRunner,
    KeepPlanner,
    TimedChanges,
    RolloutJournal,
    RolloutPlanner,
    RolloutRunner,
    RolloutWatcher,
    PartRunner,
    PartRecovery,
  ],
  exports: exported,
})
export class ChangesModule {}
