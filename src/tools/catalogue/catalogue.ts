import { Injectable, type OnModuleInit } from '@nestjs/common';
import { DiscoveryService, MetadataScanner } from '@nestjs/core';
import type { InstanceWrapper } from '@nestjs/core/injector/instance-wrapper.js';
import { once } from 'es-toolkit/function';
import { sharedConsolesOf } from '../../auth/shared-consoles.js';
import { StartupError } from '../../common/errors.js';
import { labelOf } from '../../common/module-origin.js';
import { Settings } from '../../config/settings.js';
import { RESERVED_TAGS } from '../../config/variables.js';
import type { ArgsClass } from '../args/arg.decorators.js';
import { ControllerArgs, ListArgs, RowArgs, WriteArgs } from '../args/base-args.js';
import { commonFieldsOf } from '../args/common-fields.js';
import { HostTools, type ModuleTool, type ToolDefinition } from './tool-definition.js';
import {
  ModuleTagMetadata,
  type ModuleTagOptions,
  type SwitchableTools,
  ToolMetadata,
  type ToolOptions,
} from './tool.decorator.js';

/** What grants can spell and MCP clients accept. */
const NAME = /^[a-z][a-z0-9_-]{0,63}$/;

/** Every tool of every loaded module, found once at start-up. */
@Injectable()
export class Catalogue implements OnModuleInit {
  /** The tools that are switched on, the host's own included. */
  readonly tools: ToolDefinition[] = [];
  readonly switchedOff: ModuleTool[] = [];
  private readonly byName = new Map<string, ToolDefinition>();
  private readonly owners = new Map<string, string>();

  constructor(
    private readonly discovery: DiscoveryService,
    private readonly scanner: MetadataScanner,
    private readonly settings: Settings,
  ) {}

  get moduleTools(): ModuleTool[] {
    return this.tools.filter((tool) => tool.module !== undefined);
  }

  get modules(): string[] {
    return [...new Set([...this.moduleTools, ...this.switchedOff].map((tool) => tool.module))];
  }

  onModuleInit(): void {
    const providers = this.discovery
      .getProviders()
      .filter(({ instance, isAlias }) => isObject(instance) && !isAlias);
    for (const provider of providers) {
      for (const tool of this.toolsOf(provider)) this.add(tool, provider);
    }
    this.tools.sort((a, b) => this.rankOf(a) - this.rankOf(b));
  }

  find(name: string): ToolDefinition | undefined {
    return this.byName.get(name);
  }

  /** Built-in modules, plugins, then the host's own tools: a listing that is cut short loses least. */
  private rankOf({ module }: ToolDefinition): number {
    const { modules } = this.settings;
    if (module === undefined) return modules.length + 1;
    const place = modules.findIndex((name) => name === module);
    return place === -1 ? modules.length : place;
  }

  private add(tool: ToolDefinition, provider: InstanceWrapper): void {
    const owner = this.owners.get(tool.name);
    if (owner)
      throw fault(provider, `declares '${tool.name}', as does ${owner}. Rename one of the tools.`);
    this.owners.set(tool.name, labelOf(provider));
    if (
      tool.module !== undefined &&
      (provider.instance as Partial<SwitchableTools>).toolsEnabled?.() === false
    ) {
      this.switchedOff.push(tool);
    } else {
      this.tools.push(tool);
      this.byName.set(tool.name, tool);
    }
  }

  private toolsOf(provider: InstanceWrapper): ToolDefinition[] {
    const instance = provider.instance as Record<string, ToolDefinition['method']>;
    const prototype = Object.getPrototypeOf(instance) as object | null;
    const tagOf = once(() => this.tagOf(provider));
    return this.scanner.getAllMethodNames(prototype).flatMap((key) => {
      const options = this.discovery.getMetadataByDecorator(ToolMetadata, provider, key);
      const method = instance[key];
      if (!options || !method) return [];
      checkOptions(options, provider);
      if (provider.isTransient || !provider.isDependencyTreeStatic())
        throw fault(provider, 'has tools but is no singleton. Remove the scope from @Injectable.');
      const [declared] = (Reflect.getMetadata('design:paramtypes', instance, key) ??
        []) as ArgsClass[];
      const audience = this.discovery.getMetadataByDecorator(HostTools, provider);
      const commonFields = commonFieldsOf(instance, options.name);
      const common = { ...options, commonFields, method: method.bind(instance) };
      if (audience) return { ...common, audience, argsClass: declared ?? RowArgs };
      const tag = tagOf();
      return {
        ...common,
        ...tag,
        sharedConsoles: tag.consoleWide ? sharedConsolesOf(this.settings) : undefined,
        argsClass: argsClassOf(options, declared, provider),
      };
    });
  }

  private tagOf(provider: InstanceWrapper): ModuleTagOptions {
    const tag = this.discovery.getMetadataByDecorator(ModuleTagMetadata, provider);
    if (!tag)
      throw fault(provider, "has tools but no module. Add @ModuleTag('name') to the class.");
    if (!NAME.test(tag.module) || RESERVED_TAGS.includes(tag.module)) {
      const rule = `lower-case letters, digits, _ and -, and neither ${RESERVED_TAGS.join(' nor ')}`;
      throw fault(provider, `has the tag '${tag.module}'. Choose another: a tag is ${rule}.`);
    }
    const { module, consoleWide } = tag;
    if (
      [...this.tools, ...this.switchedOff].some(
        (tool) => tool.module === module && tool.consoleWide !== consoleWide,
      )
    ) {
      throw fault(
        provider,
        `differs from another class of '${module}' in consoleWide. Give all the same.`,
      );
    }
    return tag;
  }
}

function checkOptions({ name, effect }: ToolOptions, provider: InstanceWrapper): void {
  if (!NAME.test(name))
    throw fault(provider, `declares '${name}'. Use lower-case letters, digits and _.`);
  if (!['read', 'write', 'destructive'].includes(effect)) {
    throw fault(provider, `gives '${name}' no effect. Set effect to read, write or destructive.`);
  }
}

function argsClassOf(
  options: ToolOptions,
  declared: ArgsClass | undefined,
  provider: InstanceWrapper,
): ArgsClass {
  const readBase = options.rows ? ListArgs : ControllerArgs;
  const base = options.effect === 'read' ? readBase : WriteArgs;
  const fitting = base === ControllerArgs ? [ControllerArgs, ListArgs] : [base];
  if (declared === undefined) return base;
  if (fitting.some((each) => declared === each || declared.prototype instanceof each))
    return declared;
  throw fault(
    provider,
    `must give '${options.name}' an arguments class that extends ${base.name}.`,
  );
}

function isObject(value: unknown): boolean {
  return typeof value === 'object' && value !== null;
}

function fault(provider: InstanceWrapper, problem: string): StartupError {
  return new StartupError(`${labelOf(provider)} ${problem}`);
}
