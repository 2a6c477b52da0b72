import { memoize, once } from 'es-toolkit/function';
import { Arg, type Fields, ListArgs, Tool, type ToolCall, ToolError } from '../../../../index.js';
import { fallbackOn } from '../../../../internal.js';
import { NetworkApi, NetworkArea } from '../../core/index.js';

import { RowLimit } from '../../monitoring/report-args.js';
import { Guardrails } from '../../reachability/guardrails/guardrails.js';

import { readSiteModel } from '../../reachability/site/site-records.js';
import { backups } from '../../system/console-backup.tools.js';
import { audit } from './audit.js';
import { type Review, SEVERITIES, type Severity, trafficView } from './check.js';

class AuditArgs extends ListArgs {
  @Arg.choice(SEVERITIES, 'The least to list') severity: Severity = 'info';
  @RowLimit() override limit: number = 30;
}

@NetworkArea('observability')
export class SecurityTools {
  constructor(
    private readonly network: NetworkApi,
    private readonly guardrails: Guardrails,
  ) {}

  @Tool({
    name: 'audit_security',
    effect: 'read',
    description:
      'Review exposure, isolation, rules, Wi-Fi, ports, firmware and backups. Gives findings by severity, with evidence and fixes.',
    keywords:
      'secure safe hardening vulnerabilities risks weak posture misconfiguration dead shadowed redundant firewall check',
    rows: ['severity', 'check', 'subject', 'finding', 'evidence', 'fix', 'advice'],
    rowsKey: 'findings',
  })
  async audit({ controller, severity }: AuditArgs, call: ToolCall): Promise<Fields> {
    const site = this.network.on(controller);
    const [{ records, model, unread }, files] = await Promise.all([
      readSiteModel(site),
      // The review says that it could not check them, and goes on.
      site.list(backups).catch(fallbackOn(ToolError, undefined)),
    ]);
    const view = trafficView({ records, model, mayRead: memoize(call.mayRead) });
    const guardrails: Review['guardrails'] = once(() => this.guardrails.statesOf(view, controller));
    const review = { ...view, now: call.now, backups: files, guardrails };
    return audit(review, { controller, unread, least: severity });
  }
}
