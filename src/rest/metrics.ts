import { Injectable, type OnModuleInit } from '@nestjs/common';
import { once } from 'es-toolkit/function';
import {
  collectDefaultMetrics,
  Counter,
  Gauge,
  Histogram,
  type Metric,
  Registry,
} from 'prom-client';
import { FailedLogins } from '../auth/http/failed-logins.js';
import { Journal } from '../changes/journal/journal.js';
import { UnattendedAudit } from '../changes/unattended-audit.js';
import type { FinishedCall } from '../tools/dispatch/call-auditor.js';
import { Dispatcher } from '../tools/dispatch/dispatcher.js';

/** Made once, since their observers cannot be stopped and would keep a closed server in memory. */
const processMetrics = once((): Metric[] => {
  const register = new Registry();
  collectDefaultMetrics({ register, eventLoopMonitoringPrecision: 100 });
  return register.getMetricsAsArray().flatMap(({ name }) => register.getSingleMetric(name) ?? []);
});

/** Prometheus series of the calls. No label is free text, so their number is bounded. */
@Injectable()
export class Metrics implements OnModuleInit {
  readonly registry = new Registry();

  private readonly calls = new Counter({
    name: 'mcp_unifi_tool_calls_total',
    help: 'Tool calls, by outcome.',
    labelNames: ['tool', 'module', 'controller', 'outcome'],
    registers: [this.registry],
  });

  private readonly durations = new Histogram({
    name: 'mcp_unifi_tool_call_duration_seconds',
    help: 'Time that tool calls took, refusals left out.',
    labelNames: ['tool'],
    buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 30],
    registers: [this.registry],
  });

  private readonly logins: Counter = new Counter({
    name: 'mcp_unifi_failed_logins_total',
    help: 'Requests refused for a missing or wrong token.',
    registers: [this.registry],
    collect: () => {
      this.logins.reset();
      this.logins.inc(this.failedLogins.total);
    },
  });

  private readonly overdue: Gauge = new Gauge({
    name: 'mcp_unifi_overdue_changes',
    help: 'Changes that are past their undo_at and still in force.',
    registers: [this.registry],
    // A database that is away must not take the other series with it.
    collect: () =>
      this.journal.overdue().then(
        ({ length }) => this.overdue.set(length),
        () => this.overdue.set(Number.NaN),
      ),
  });

  constructor(
    private readonly journal: Journal,
    private readonly dispatcher: Dispatcher,
    private readonly unattended: UnattendedAudit,
    private readonly failedLogins: FailedLogins,
  ) {}

  onModuleInit(): void {
    for (const metric of processMetrics()) this.registry.registerMetric(metric);
    this.dispatcher.calls.subscribe((call) => this.count(call));
    this.unattended.writes.subscribe(({ success, ...write }) =>
      this.count({ ...write, module: undefined, outcome: success ? 'success' : 'error' }),
    );
  }

  private count({
    tool,
    module,
    controller,
    outcome,
    latencyMs,
  }: Omit<FinishedCall, 'clientId'>): void {
    this.calls.inc({ tool, module: module ?? '', controller: controller ?? '', outcome });
    if (outcome !== 'refused') this.durations.observe({ tool }, latencyMs / 1000);
  }
}
