import { Controller, Get, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { AuditLog } from '../audit/audit-log.js';
import { Public } from '../auth/http/route.decorators.js';
import type { Fields } from '../common/json.js';
import { Readiness } from '../common/readiness.js';
import { VERSION } from '../common/version.js';
import { Settings } from '../config/settings.js';
import { Catalogue } from '../tools/catalogue/catalogue.js';

/** Public, so it gives counts and no names, and never contacts a console. */
@Controller('health')
export class HealthController {
  constructor(
    private readonly settings: Settings,
    private readonly catalogue: Catalogue,
    private readonly audit: AuditLog,
    private readonly readiness: Readiness,
  ) {}

  @Public()
  @Get()
  live(): Fields {
    const { sink } = this.settings.audit;
    return {
      status: 'ok',
      version: VERSION,
      audit: { sink, writable: sink === 'file' ? this.audit.healthy : undefined },
      modules: this.catalogue.modules.length,
      tools: this.catalogue.tools.length,
      // An account counts as one: how many customers a provider has is not for everyone to read.
      controllers: this.settings.controllers.length + this.settings.cloudAccounts.length,
    };
  }

  @Public()
  @Get('ready')
  async ready(@Res({ passthrough: true }) reply: FastifyReply): Promise<Fields> {
    const checks = [...this.readiness.checks.values()];
    const outcomes = await Promise.allSettled(checks.map(async (check) => check()));
    const failing = outcomes.filter(({ status }) => status === 'rejected').length;
    if (failing > 0) void reply.code(503);
    return { status: failing > 0 ? 'unavailable' : 'ok', checks: checks.length, failing };
  }
}
