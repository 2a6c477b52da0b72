import { applyDecorators, Injectable } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import { ModuleTag } from '../../../index.js';
import type { Command } from './command.js';
import type { Resource } from './resource.js';

const Describes = DiscoveryService.createDecorator<readonly (Resource | Command)[]>();

/** Marks a provider of Network tools, and registers the resources and commands of its area. */
export function NetworkArea(area: string, ...described: (Resource | Command)[]): ClassDecorator {
  return applyDecorators(Injectable(), ModuleTag('network', { area }), Describes(described));
}

/** What the areas have registered. A stored step names its description by `type` or `tool`. */
@Injectable()
export class Descriptions {
  constructor(private readonly discovery: DiscoveryService) {}

  get resources(): Resource[] {
    return this.all().filter((entry) => 'at' in entry);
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

  command(tool: string): Command {
    const commands = this.all().filter((entry) => 'tool' in entry);
    return commands.find((command) => command.tool === tool) ?? unregistered(tool);
  }

  private all(): (Resource | Command)[] {
    const described = this.discovery
      .getProviders({ metadataKey: Describes.KEY })
      .flatMap((provider) => this.discovery.getMetadataByDecorator(Describes, provider) ?? []);
    return [...new Set(described)];
  }
}

function unregistered(name: string): never {
  throw new Error(`No @NetworkArea registers '${name}'.`);
}
