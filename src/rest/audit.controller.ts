import { Controller, Get, Param, Query, UsePipes } from '@nestjs/common';
import { AuditIndex } from '../audit/audit-index.js';
import { AuditVerifier, type Verdict } from '../audit/audit-verifier.js';
import type { AuditNames, AuditPage, AuditStats, FoundEntry } from '../audit/search/audit-query.js';
import { filterOf } from '../audit/search/typed-filter.js';
import type { Caller } from '../auth/caller.js';
import { CurrentCaller, RequiresRole } from '../auth/http/route.decorators.js';
import { SearchQuery, StatsQuery, VerifyQuery } from './audit.dto.js';
import { EntryTitles } from './entry-titles.js';
import { validationPipe } from './validation-pipe.js';

@Controller('audit')
@RequiresRole('admin')
@UsePipes(validationPipe({ transform: true }))
export class AuditController {
  constructor(
    private readonly index: AuditIndex,
    private readonly verifier: AuditVerifier,
    private readonly titles: EntryTitles,
  ) {}

  @Get()
  async search(
    @CurrentCaller() caller: Caller,
    @Query() { limit, cursor, ...filter }: SearchQuery,
  ): Promise<AuditPage> {
    const page = await this.index.search({ ...(await filterOf(filter)), limit, cursor });
    return { ...page, entries: await this.titles.addTo(caller, page.entries) };
  }

  @Get('entries/:id')
  async entry(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<FoundEntry> {
    const entry = await this.index.entry(id);
    const [titled = entry] = await this.titles.addTo(caller, [entry]);
    return titled;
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
