import { Injectable, type OnModuleInit } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import { uniqBy } from 'es-toolkit/array';
import { StartupError } from '../../common/errors.js';
import { labelOf } from '../../common/module-origin.js';
import { Dispatcher } from '../dispatch/dispatcher.js';
import type { ListRequest } from '../tool-request.js';
import { type Prompt, PromptsMetadata } from './prompt.js';

const NAME = /^[a-z][a-z0-9_-]{0,63}$/;

/** The prompts of every loaded module, and which of them a caller gets. */
@Injectable()
export class Prompts implements OnModuleInit {
  private readonly declared: Prompt[] = [];

  constructor(
    private readonly discovery: DiscoveryService,
    private readonly dispatcher: Dispatcher,
  ) {}

  onModuleInit(): void {
    for (const provider of this.discovery.getProviders({ metadataKey: PromptsMetadata.KEY })) {
      for (const prompt of this.discovery.getMetadataByDecorator(PromptsMetadata, provider) ?? []) {
        const fault = faultOf(prompt);
        if (fault)
          throw new StartupError(
            `${labelOf(provider)} declares the prompt '${prompt.name}'. ${fault}`,
          );
        this.declared.push(prompt);
      }
    }
  }

  /** Each with only the steps that the caller's tools allow, and nothing of a module that has none. */
  async offered({ caller, view }: ListRequest): Promise<Prompt[]> {
    const { tools } = await this.dispatcher.list({ caller, view: { ...view, listing: 'full' } });
    const names = new Set(tools.map(({ name }) => name));
    const joined = new Map<string, Prompt>();
    for (const prompt of this.declared) {
      const steps = prompt.steps.filter((step) => step.tools.every((name) => names.has(name)));
      if (steps.length === 0) continue;
      const first = joined.get(prompt.name) ?? { ...prompt, arguments: [], steps: [] };
      const args = [...(first.arguments ?? []), ...(prompt.arguments ?? [])];
      joined.set(prompt.name, {
        ...first,
        arguments: uniqBy(args, ({ name }) => name),
        steps: [...first.steps, ...steps],
      });
    }
    return [...joined.values()].filter(({ steps }) => steps.some((step) => !step.optional));
  }
}

function faultOf({ name, steps }: Prompt): string | undefined {
  if (!NAME.test(name)) return 'Use lower-case letters, digits and _ in its name.';
  if (steps.length > 0 && steps.every(({ tools }) => tools.length > 0)) return undefined;
  return 'Give it steps that each name their tools, which decide who is offered it.';
}
