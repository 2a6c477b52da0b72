import { Controller, Get, Param, Query, UsePipes } from '@nestjs/common';
import { AuditIndex } from '../audit/audit-index.js';
import { AuditVerifier, type Verdict } from '../audit/audit-verifier.js';
import type { AuditNames, AuditPage, AuditStats, FoundEntry } from '../audit/search/audit-query.js';
import { filterOf } from '../audit/search/typed-filter.js';
import { RequiresRole } from '../auth/route.decorators.js';
import { SearchQuery, StatsQuery, VerifyQuery } from './audit.dto.js';
import { validationPipe } from './validation-pipe.js';

@Controller('audit')
@RequiresRole('admin')
@UsePipes(validationPipe({ transform: true }))
export class AuditController {
  constructor(
    private readonly index: AuditIndex,
    private readonly verifier: AuditVerifier,
  ) {}

  @Get()
  async search(@Query() { limit, cursor, ...filter }: SearchQuery): Promise<AuditPage> {
    return this.index.search({ ...(await filterOf(filter)), limit, cursor });
  }

  @Get('entries/:id')
  entry(@Param('id') id: string): Promise<FoundEntry> {
    return this.index.entry(id);
  }

  @Get('stats')
  async stats(@Query() { bucket, zone, ...filter }: StatsQuery): Promise<AuditStats> {
    return this.index.stats({ ...(await filterOf(filter)), bucket, zone });
  }

  @Get('names')
  names(): Promise<AuditNames> {
    return this.index.names();
  }

  @Get('verify')
  verify(@Query() { quick }: VerifyQuery): Promise<Verdict> {
    return this.verifier.verdict({ quick: quick === 'true' });
  }
}
