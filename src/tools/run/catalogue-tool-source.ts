import { Injectable } from '@nestjs/common';
import { mapValues, omit } from 'es-toolkit/object';
import type { Change } from '../../changes/change.js';
import type { IdentifiedApp } from '../../changes/identity/console-identity.js';
import type { Intent } from '../../changes/plan/plan.js';
import { ToolSource } from '../../changes/tool-source.js';
import { isFields } from '../../common/json.js';
import { parseArgs } from '../args/parse-args.js';
import { Catalogue } from '../catalogue/catalogue.js';
import type { ModuleTool } from '../catalogue/tool-definition.js';
import { notAvailable } from '../scope/scope.js';
import { invoke } from './invoke.js';
import { ReplyLookups } from './reply-lookups.js';

@Injectable()
export class CatalogueToolSource extends ToolSource {
  private apps?: Map<string | undefined, IdentifiedApp>;

  constructor(
    private readonly catalogue: Catalogue,
    private readonly lookups: ReplyLookups,
  ) {
    super();
  }

  find(name: string): ModuleTool | undefined {
    const tool = this.catalogue.find(name);
    return tool?.module === undefined ? undefined : tool;
  }

  appOf(name: string): IdentifiedApp {
    this.apps ??= new Map(
      this.catalogue.moduleTools.flatMap(({ module, app }) => (app ? [[module, app]] : [])),
    );
    return this.apps.get(this.find(name)?.module) ?? 'network';
  }

  async plan(intent: Intent, signal: AbortSignal): Promise<Change> {
    const { tool: name, args, requestedAt, caller, controller } = intent;
    const tool = this.find(name);
    if (!tool) throw notAvailable(name);
    const call = { caller, controller, signal, now: new Date(requestedAt) };
    const vocabulary = this.lookups.vocabularyOf(tool);
    const own = mapValues(omit(args, ['undo_at']), (value) => vocabulary.withoutAdditions(value));
    const change = await invoke(tool, parseArgs(tool.argsClass, own), call);
    if (isFields(change) && Array.isArray(change.steps)) return change as unknown as Change;
    throw new TypeError(`${name} is declared as a ${tool.effect} tool but returned no Change.`);
  }
}
