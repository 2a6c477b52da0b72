import { Module } from '@nestjs/common';
import { HttpModule } from '../http/http.module.js';
import { ApprovalsController } from './approvals.controller.js';
import { AuditController } from './audit.controller.js';
import { ChangesController } from './changes.controller.js';
import { EntryTitles } from './entry-titles.js';
import { MetricsController } from './metrics.controller.js';
import { Metrics } from './metrics.js';
import { RestCalls } from './rest-calls.js';
import { SecretsController } from './secrets.controller.js';
import { StatusController } from './status.controller.js';
import { TokensController } from './tokens.controller.js';
import { ToolsController } from './tools.controller.js';

@Module({
  imports: [HttpModule],
  controllers: [
    // One a line, in alphabetical order.
    ApprovalsController,
    AuditController,
    ChangesController,
    MetricsController,
    SecretsController,
    StatusController,
    TokensController,
    ToolsController,
  ],
  providers: [EntryTitles, Metrics, RestCalls],
})
export class RestModule {}
