import { Injectable, type OnModuleInit } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import { PLANNING_TIMEOUT_MS } from '../../common/change-time-limits.js';
import { within } from '../../common/async/deadline.js';
import { inBackground } from '../../common/async/side-by-side.js';
import type { ConsoleReader } from '../../unifi/console.js';
import type { Impact, Step } from '../change.js';
import { withoutDenied } from './references.js';

export interface PlanUnderCheck {
  /** They have not been validated yet, and some may belong to other modules. */
  readonly steps: readonly Step[];
  readonly unifi: ConsoleReader;
  /** The steps would take back a change that has landed, and it is that change which is judged. */
  readonly reversed?: boolean;
  /** False if the requester is denied this read tool, and so may not be shown its records. */
  readonly mayRead: (tool: string) => boolean;
}

/** Judges what only a plan's steps together decide. */
export interface PlanCheck {
  /** Runs for each preview and before each write, undos too. Throws to refuse the plan. */
  assessPlan(plan: PlanUnderCheck): Promise<Impact>;
  /**
   * Makes the reads that `assessPlan` is sure to need for a change by this tool, or for its undo, so
   * that they share a round trip with the tool's own. Its outcome is ignored.
   */
  readAhead?(tool: string, unifi: ConsoleReader): Promise<unknown>;
}

/** Marks a provider as a `PlanCheck`. */
export const ChecksPlans = DiscoveryService.createDecorator<void>();

/** Every provider marked `@ChecksPlans`. */
@Injectable()
export class PlanChecks implements OnModuleInit {
  private checks: readonly PlanCheck[] = [];

  constructor(private readonly discovery: DiscoveryService) {}

  onModuleInit(): void {
    const providers = this.discovery.getProviders({ metadataKey: ChecksPlans.KEY });
    this.checks = providers.map(({ instance }) => instance as PlanCheck);
  }

  readAhead(tools: readonly string[], unifi: ConsoleReader): void {
    for (const check of this.checks) {
      for (const tool of tools) void inBackground(check.readAhead?.(tool, unifi));
    }
  }

  /**
   * Await this after the steps have been validated. The checks then share their round trips with
   * the validation, and an invalid step is still the first thing that a caller hears of.
   */
  start(plan: PlanUnderCheck): Promise<Impact[]> {
    const impacts = Promise.all(
      this.checks.map(async (check) => {
        const asked = new Set<string>();
        const mayRead = (tool: string): boolean => {
          asked.add(tool);
          return plan.mayRead(tool);
        };
        const found = check.assessPlan({ ...plan, mayRead });
        const impact = await within(PLANNING_TIMEOUT_MS, 'A check', found);
        return withoutDenied({ ...impact, drawnFrom: [...asked] }, plan.mayRead);
      }),
    );
    return inBackground(impacts);
  }
}
