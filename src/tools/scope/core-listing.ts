import { Injectable, type OnModuleInit } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import { sortBy } from 'es-toolkit/array';
import { EverydayToolsMetadata } from '../catalogue/everyday-tools.js';
import { listedForm, type ToolDefinition } from '../catalogue/tool-definition.js';
import { publicFormOf } from '../tool-request.js';

/** Some clients stop at 40 tools. */
const MAX_TOOLS = 40;
/** 28 KB, less room for the response around the tools. */
const MAX_BYTES = 27_700;

/** The everyday tools, as their modules declare them, and those that reach the rest. */
@Injectable()
export class CoreListing implements OnModuleInit {
  private everyday = new Set<string>();

  constructor(private readonly discovery: DiscoveryService) {}

  onModuleInit(): void {
    const providers = this.discovery.getProviders({ metadataKey: EverydayToolsMetadata.KEY });
    this.everyday = new Set(
      providers.flatMap(
        (provider) => this.discovery.getMetadataByDecorator(EverydayToolsMetadata, provider) ?? [],
      ),
    );
  }

  /** If plugins declare more than fits, theirs are the ones left to `search_tools`. */
  select(tools: readonly ToolDefinition[]): ToolDefinition[] {
    const wanted = tools.filter(
      ({ name, audience }) => audience === 'compact' || this.everyday.has(name),
    );
    const kept = new Set<ToolDefinition>();
    let bytes = 0;
    for (const tool of sortBy(wanted, [({ module }) => Number(module !== undefined)])) {
      const size = Buffer.byteLength(JSON.stringify(publicFormOf(listedForm(tool)))) + 1;
      if (kept.size === MAX_TOOLS || bytes + size > MAX_BYTES) continue;
      kept.add(tool);
      bytes += size;
    }
    return wanted.filter((tool) => kept.has(tool));
  }
}
