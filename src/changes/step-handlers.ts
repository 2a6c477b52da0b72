import { Injectable, type OnModuleInit } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import { StartupError, ToolError } from '../common/errors.js';
import type { ConsoleReader } from '../unifi/console.js';
import type { Step } from './change.js';
import { type StepHandler, StepKind } from './step-kind.js';
import { invert } from './steps.js';

/** Every provider marked `@StepKind`. */
@Injectable()
export class StepHandlers implements OnModuleInit {
  private readonly byKind = new Map<string, StepHandler>();

  constructor(private readonly discovery: DiscoveryService) {}

  onModuleInit(): void {
    for (const provider of this.discovery.getProviders({ metadataKey: StepKind.KEY })) {
      const kind = this.discovery.getMetadataByDecorator(StepKind, provider) ?? '';
      if (this.byKind.has(kind)) {
        throw new StartupError(
          `${provider.name} repeats the step kind '${kind}'. Rename one of them.`,
        );
      }
      this.byKind.set(kind, provider.instance as StepHandler);
    }
  }

  of(step: Step): StepHandler {
    const handler = this.byKind.get(step.kind);
    if (handler) return handler;
    throw new ToolError('unsupported', `No loaded module handles steps of kind '${step.kind}'.`);
  }

  async inverseOf(landed: Step, unifi: ConsoleReader): Promise<Step[]> {
    return (await this.of(landed).inverse?.(landed, unifi)) ?? [invert(landed)];
  }
}
