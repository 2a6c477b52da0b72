import { Module } from '@nestjs/common';
import { CoreModule } from '../core/index.js';
import { NetworksModule } from '../networks/networks.module.js';
import { BackupTools } from './backup/backup.tools.js';
import { CompositeTools } from './composites/composite.tools.js';
import { ConfigTools } from './config/config.tools.js';
import { DriftTools } from './drift/drift.tools.js';
import { HistoryModule } from './history/history.module.js';

@Module({
  imports: [CoreModule, NetworksModule, HistoryModule],
  providers: [CompositeTools, BackupTools, DriftTools, ConfigTools],
})
export class WorkflowsModule {}
