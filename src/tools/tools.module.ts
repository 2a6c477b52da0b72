import { Global, Module } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { KnownNames } from '../auth/known-names.js';
import { ListedTools } from '../auth/listed-tools.js';
import { ChangesModule } from '../changes/changes.module.js';
import { ToolSource } from '../changes/tool-source.js';
import { CatalogueNames } from './catalogue/catalogue-names.js';
import { Catalogue } from './catalogue/catalogue.js';
import { provideEverydayTools } from './catalogue/everyday-tools.js';
import { CallAuditor } from './dispatch/call-auditor.js';
import { Dispatcher } from './dispatch/dispatcher.js';
import { Exit } from './exit/exit.js';
import { Glossaries } from './exit/glossary.js';
import { ApprovalTools } from './host/approval.tools.js';
import { ChangeBrowserTools } from './host/change-browser.tools.js';
import { ChangeTools } from './host/change.tools.js';
import { CompactTools } from './host/compact.tools.js';
import { ControllerTools } from './host/controller.tools.js';
import { PromptTools } from './host/prompt.tools.js';
import { SecretTools } from './host/secret.tools.js';
import { SetTools } from './host/set.tools.js';
import { ToolSearch } from './host/tool-search.js';
import { Prompts } from './prompts/prompts.js';
import { CatalogueToolSource } from './run/catalogue-tool-source.js';
import { ChangeCalls } from './run/change-calls.js';
import { RolloutSites } from './run/rollout-sites.js';
import { ReadCalls } from './run/read-calls.js';
import { ReplyLookups } from './run/reply-lookups.js';
import { SetCalls } from './run/set-calls.js';
import { ToolRunner } from './run/tool-runner.js';
import { ControllerShares } from './scope/controller-shares.js';
import { CoreListing } from './scope/core-listing.js';
import { DiscoveryWait } from './scope/discovery-wait.js';
import { ScopeListedTools } from './scope/scope-listed-tools.js';
import { Scope } from './scope/scope.js';
import { JournalSource } from './timeline/journal-source.js';
import { TimelineSources } from './timeline/timeline-sources.js';
import { TimelineTools } from './timeline/timeline.tools.js';

const callPath = [Catalogue, Dispatcher, Scope, CallAuditor, ToolRunner, ControllerShares, Exit];
const hostTools = [ChangeTools, SetTools, ApprovalTools, ControllerTools, CompactTools, ToolSearch];

@Global()
@Module({
  imports: [DiscoveryModule, ChangesModule],
  providers: [
    ...callPath,
    ReadCalls,
    ReplyLookups,
    Glossaries,
    ChangeCalls,
    SetCalls,
    RolloutSites,
    SecretTools,
    ChangeBrowserTools,
    ...hostTools,
    TimelineTools,
    TimelineSources,
    JournalSource,
    CoreListing,
    DiscoveryWait,
    Prompts,
    PromptTools,
    provideEverydayTools(
      'list_controllers',
      'get_timeline',
      'list_changes',
      'apply_changes',
      'confirm_destructive_action',
      'undo_change',
      'keep_change',
    ),
    { provide: KnownNames, useClass: CatalogueNames },
    { provide: ListedTools, useClass: ScopeListedTools },
    { provide: ToolSource, useClass: CatalogueToolSource },
  ],
  exports: [Glossaries, Catalogue, Dispatcher, Scope, Prompts, KnownNames, ListedTools, ToolSource],
})
export class ToolsModule {}
