import { Controller, Get, Query, UsePipes, ValidationPipe } from '@nestjs/common';
import { AuditIndex } from '../audit/audit-index.js';
import { AuditVerifier, type Verdict } from '../audit/audit-verifier.js';
import type { AuditNames, AuditPage, AuditStats } from '../audit/search/audit-query.js';
import { RequiresRole } from '../auth/route.decorators.js';
import { SearchQuery, StatsQuery } from './audit.dto.js';

@Controller('audit')
@RequiresRole('admin')
@UsePipes(new ValidationPipe({ transform: true, whitelist: true, forbidNonWhitelisted: true }))
export class AuditController {
  constructor(
    private readonly index: AuditIndex,
    private readonly verifier: AuditVerifier,
  ) {}

  @Get()
  search(@Query() query: SearchQuery): Promise<AuditPage> {
    return this.index.search(query);
  }

  @Get('stats')
  stats(@Query() query: StatsQuery): Promise<AuditStats> {
    return this.index.stats(query);
  }

  @Get('names')
  names(): Promise<AuditNames> {
    return this.index.names();
  }

  @Get('verify')
  verify(): Promise<Verdict> {
    return this.verifier.verdict();
  }
}
