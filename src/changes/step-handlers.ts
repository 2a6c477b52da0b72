import { Injectable, type OnModuleInit } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import { PLANNING_TIMEOUT_MS } from '../common/change-time-limits.js';
import { within } from '../common/async/deadline.js';
import { StartupError, ToolError } from '../common/errors.js';
import { labelOf } from '../common/module-origin.js';
import { BEGUN_CHANGE_WAIT_MS } from '../unifi/cloud/wait-limit.js';
import type { ConsoleReader } from '../unifi/console.js';
import type { Step } from './change.js';
import { withoutMeasurements } from './plan/fingerprint.js';
import { type StepHandler, StepKind } from './step-kind.js';
import { invert } from './steps.js';

/** Above the 60 s for which a console may stall on one write. */
const WRITE_TIMEOUT_MS = 120_000;

/** Every provider marked `@StepKind`. */
@Injectable()
export class StepHandlers implements OnModuleInit {
  private readonly byKind = new Map<string, Required<StepHandler>>();

  constructor(private readonly discovery: DiscoveryService) {}

  onModuleInit(): void {
    for (const provider of this.discovery.getProviders({ metadataKey: StepKind.KEY })) {
      const kind = this.discovery.getMetadataByDecorator(StepKind, provider) ?? '';
      if (this.byKind.has(kind)) {
        throw new StartupError(
          `${labelOf(provider)} repeats the step kind '${kind}'. Rename one of them.`,
        );
      }
      this.byKind.set(kind, withDeadlines(kind, provider.instance as StepHandler));
    }
  }

  of(step: Step): Required<StepHandler> {
    const handler = this.byKind.get(step.kind);
    if (handler) return handler;
    throw new ToolError(
      'unsupported',
      `No loaded module handles steps of kind '${step.kind}'. Its module must be loaded, and list the resource in provideResources or provide a @StepKind handler.`,
    );
  }
}

/** Fills in what a handler leaves out, and keeps one that hangs from holding the lock for ever. */
function withDeadlines(kind: string, handler: StepHandler): Required<StepHandler> {
  const what = `The handler of '${kind}'`;
  const reading = <T>(unifi: ConsoleReader, work: T | Promise<T>): Promise<T> =>
    within(PLANNING_TIMEOUT_MS + timeForTurns(unifi), what, work);
  return {
    read: (step, unifi) => reading(unifi, handler.read(step, unifi)),
    write: (step, unifi) =>
      within(WRITE_TIMEOUT_MS + timeForTurns(unifi), what, handler.write(step, unifi)),
    assess: (step, unifi, allSteps) =>
      reading(unifi, handler.assess?.(step, unifi, allSteps) ?? {}),
    lookalikes: (step, unifi) => reading(unifi, handler.lookalikes?.(step, unifi) ?? []),
    settings: (step, record) => withoutMeasurements(handler.settings?.(step, record) ?? record),
    related: (step, unifi) => reading(unifi, handler.related?.(step, unifi) ?? []),
    project: (step, unifi) => reading(unifi, handler.project?.(step, unifi) ?? []),
    missingEffect: (step, unifi) => reading(unifi, handler.missingEffect?.(step, unifi)),
    readAhead: (step, unifi) => reading(unifi, handler.readAhead?.(step, unifi)),
    nounOf: (step) => handler.nounOf?.(step),
    inverse: (step, unifi) => reading(unifi, handler.inverse?.(step, unifi) ?? [invert(step)]),
  };
}

/** Through the cloud, a change that has begun may wait for the rate limit, and must not fail halfway. */
function timeForTurns(unifi: ConsoleReader): number {
  return unifi.controller.viaCloud && 'send' in unifi ? BEGUN_CHANGE_WAIT_MS : 0;
}
