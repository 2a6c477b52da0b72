import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { DiscoveryService, MetadataScanner } from '@nestjs/core';
import type { InstanceWrapper } from '@nestjs/core/injector/instance-wrapper.js';
import { attempt } from 'es-toolkit/util';
import { allows, denies } from '../../auth/grants.js';
import { StartupError, ToolError } from '../../common/errors.js';
import { labelOf } from '../../common/module-origin.js';
import { Catalogue } from '../catalogue/catalogue.js';
import type { ModuleTool } from '../catalogue/tool-definition.js';
import type { Invocation } from '../invocation.js';
import { askedOf } from '../run/fan-out.js';
import { ControllerShares } from '../scope/controller-shares.js';
import { isInView, Scope } from '../scope/scope.js';
import { JournalSource } from './journal-source.js';
import type { Feed } from './read-feeds.js';
import {
  type TimelineEvents,
  type TimelineQuery,
  TimelineSourceMetadata,
} from './timeline-source.js';

type Read = (query: TimelineQuery) => Promise<TimelineEvents | undefined>;

interface Source {
  readonly tool: ModuleTool;
  readonly read: Read;
}

/** Every module's timeline sources, and which of them a caller may read where. */
@Injectable()
export class TimelineSources implements OnApplicationBootstrap {
  private sources: Source[] = [];

  constructor(
    private readonly discovery: DiscoveryService,
    private readonly scanner: MetadataScanner,
    private readonly catalogue: Catalogue,
    private readonly scope: Scope,
    private readonly shares: ControllerShares,
    private readonly journal: JournalSource,
  ) {}

  onApplicationBootstrap(): void {
    this.sources = this.discovery
      .getProviders()
      .filter(({ instance, isAlias }) => instance && typeof instance === 'object' && !isAlias)
      .flatMap((provider) => this.sourcesOf(provider));
  }

  /** On one controller, or else on all in the caller's scope. */
  feedsFor(call: Invocation, controller?: string): Feed[] {
    const feeds = this.sources
      .filter(({ tool }) => isInView(tool, call.request.view))
      .flatMap((source) => this.feedsOf(source, call, controller));
    const [refusal] = attempt(() => this.scope.toolFor({ ...call.request, tool: 'list_changes' }));
    return refusal ? feeds : [...feeds, this.journal.feedFor(call, controller)];
  }

  mayCall({ request }: Invocation, name: string, controller: string): boolean {
    return this.scope.mayCall(request, name, controller);
  }

  private feedsOf({ tool, read }: Source, call: Invocation, only?: string): Feed[] {
    const { caller } = call;
    const about = { source: tool.name, module: tool.module, secrets: tool.secrets };
    const feedOn = (controller: string): Feed => ({
      ...about,
      controller,
      read: (range) =>
        this.shares.hold(caller.key, controller, async () =>
          read({
            ...range,
            controller,
            mayCall: (name) => this.mayCall(call, name, controller),
            mayRead: (name) => !denies(caller, { ...tool, name }, controller),
          }),
        ),
    });
    if (only !== undefined) return allows(caller, tool, only) ? [feedOn(only)] : [];
    const unasked = this.scope.unasked(caller, tool);
    const failing = unasked.map(({ controller, error }): Feed => ({
      ...about,
      controller,
      read: () => Promise.reject(new ToolError('unavailable', error)),
    }));
    return [...askedOf(this.scope.fanOutTargets(caller, tool), unasked).map(feedOn), ...failing];
  }

  private sourcesOf(provider: InstanceWrapper): Source[] {
    const instance = provider.instance as Record<string, Read>;
    const prototype = Object.getPrototypeOf(instance) as object | null;
    return this.scanner.getAllMethodNames(prototype).flatMap((key) => {
      const name = this.discovery.getMetadataByDecorator(TimelineSourceMetadata, provider, key);
      const method = instance[key];
      if (name === undefined || !method) return [];
      if (this.catalogue.switchedOff.some((tool) => tool.name === name)) return [];
      const tool = this.catalogue.find(name);
      if (tool?.module !== undefined && tool.effect === 'read')
        return { tool, read: method.bind(instance) };
      throw new StartupError(
        `${labelOf(provider)} has a timeline source for '${name}', which is no module's read tool. Name the tool that lists the same events.`,
      );
    });
  }
}
