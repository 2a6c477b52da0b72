import { applyDecorators, Injectable } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import { uniqBy } from 'es-toolkit/array';
import { once } from 'es-toolkit/function';
import { CommonFields, ModuleTag, type Step, ToolError } from '../../../index.js';
import type { Command } from './resources/command.js';
import { commonFields } from './resources/common-fields.js';
import type { Resource } from './resources/resource.js';

/** Steps that an earlier release journaled under another type, or with other fields. */
export interface FormerSteps {
  readonly fits: (step: Step) => boolean;
  /** Reads and undoes those steps. No tool, backup or search for references uses it. */
  readonly resource: Resource;
}

type Description = Resource | Command | FormerSteps;

/** Registers descriptions on a provider. `NetworkArea` does so for one that has tools. */
const Describes = DiscoveryService.createDecorator<readonly Description[]>();

/** Marks a provider of Network tools, and registers the resources and commands of its area. */
export function NetworkArea(area: string, ...described: Description[]): ClassDecorator {
  // Of several resources with one update tool, the first is the one that callers see.
  const resources = uniqBy(
    described.filter((each) => 'at' in each),
    ({ tools }) => tools.update,
  );
  const updates = resources.flatMap((each) =>
    each.tools.update ? CommonFields(each.tools.update, commonFields(each)) : [],
  );
  const tag = ModuleTag('network', { area });
  return applyDecorators(Injectable(), tag, Describes(described), ...updates);
}

/** What the areas have registered. A stored step names its description by `type` or `tool`. */
@Injectable()
export class Descriptions {
  constructor(private readonly discovery: DiscoveryService) {}

  get resources(): readonly Resource[] {
    return this.byKind().resources;
  }

  /** The resources that backups and drift specs cover, by their key there. */
  get sections(): Map<string, Resource> {
    return new Map(
      this.resources.flatMap((resource) =>
        resource.section ? [[resource.section, resource]] : [],
      ),
    );
  }

  resource(type: string): Resource {
    return this.resources.find((resource) => resource.type === type) ?? unregistered(type);
  }

  /** The description of the record that a step writes, whichever release planned the step. */
  resourceOf(step: Step): Resource {
    const { former } = this.byKind();
    return former.find(({ fits }) => fits(step))?.resource ?? this.resource(step.type);
  }

  command(tool: string): Command {
    const { commands } = this.byKind();
    return commands.find((command) => command.tool === tool) ?? unregistered(tool);
  }

  /** Read once: the providers are all known before any of them runs. */
  private readonly byKind = once(() => {
    const described = this.discovery
      .getProviders({ metadataKey: Describes.KEY })
      .flatMap((provider) => this.discovery.getMetadataByDecorator(Describes, provider) ?? []);
    const all: Description[] = [...new Set(described)];
    return {
      resources: all.filter((entry) => 'at' in entry),
      former: all.filter((entry) => 'fits' in entry),
      commands: all.filter((entry) => 'tool' in entry),
    };
  });
}

function unregistered(name: string): never {
  throw new ToolError('unsupported', `No @NetworkArea lists the description of '${name}'.`);
}
