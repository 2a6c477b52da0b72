import { Injectable } from '@nestjs/common';
import { uniq } from 'es-toolkit/array';
import { omit } from 'es-toolkit/object';
import { inCall } from '../../changes/sets/call-errors.js';
import type { Call } from '../../changes/sets/calls.js';
import { ToolError } from '../../common/errors.js';
import { type Fields, flagOf } from '../../common/json.js';
import { withOwnNames } from '../args/arg-names.js';
import { parseArgs } from '../args/parse-args.js';
import { Catalogue } from '../catalogue/catalogue.js';
import type { ModuleTool } from '../catalogue/tool-definition.js';
import { ALL_CONTROLLERS, type Invocation } from '../invocation.js';
import { typedController, UNNAMED } from '../scope/controller-names.js';
import { Scope } from '../scope/scope.js';
import type { AdmittedCall } from './rollout-sites.js';

interface SentSet {
  readonly controller: string;
  readonly changes: readonly Call[];
}

/** Admits the calls of a set by the checks that each would meet if it came alone. */
@Injectable()
export class SetCalls {
  constructor(
    private readonly scope: Scope,
    private readonly catalogue: Catalogue,
  ) {}

  /** The set's controller by its real name, and its calls with their arguments validated. */
  admit(set: SentSet, invocation: Invocation): SentSet {
    const { caller, audit } = invocation;
    const typed = controllerNamedIn(set);
    audit.controller = this.scope.namedController(typed);
    let controller = '';
    const calls = this.admitEach(set, invocation, (tool, sent) => {
      if (typed === ALL_CONTROLLERS)
        throw new ToolError('invalid', `For every site, give controllers: ["*"] beside changes.`);
      controller = this.scope.controllerFor(caller, tool, typed);
      const isNamed = typedController(sent.controller) !== UNNAMED;
      if (isNamed && this.scope.controllerFor(caller, tool, sent.controller) !== controller)
        throw new ToolError(
          'invalid',
          `All calls of a set go to one controller, here '${controller}'.`,
        );
    });
    audit.controller = controller;
    return { controller, changes: calls.map(({ call }) => call) };
  }

  /** The calls of a rollout. Its sites are checked when they are chosen. */
  admitForRollout(set: SentSet, invocation: Invocation): AdmittedCall[] {
    invocation.audit.controller = ALL_CONTROLLERS;
    const calls = this.admitEach(set, invocation);
    if (controllerNamedIn(set) === undefined) return calls;
    throw new ToolError('invalid', "With 'controllers', give no 'controller', here or in a call.");
  }

  private admitEach(
    set: SentSet,
    { request, caller, audit, sent: sentSet }: Invocation,
    checkController?: (tool: ModuleTool, sent: Fields) => void,
  ): AdmittedCall[] {
    // First, so that the entry of a refused set also names its calls and masks their secrets.
    const known = set.changes.flatMap(({ tool }) => this.catalogue.find(tool) ?? []);
    audit.tools = uniq(known.map(({ name }) => name));
    audit.secrets = known.flatMap(({ secrets }) => secrets ?? []);
    return set.changes.map(({ tool: name, arguments: sent }, index) => {
      try {
        const tool = this.scope.toolFor({ caller, view: request.view, tool: name, args: sent });
        if (tool.module === undefined || tool.effect === 'read')
          throw new ToolError('invalid', 'Only tools that change a console can be part of a set.');
        checkController?.(tool, sent);
        const own = ownArguments(tool, sent, flagOf(sentSet?.dry_run));
        return { tool, call: { tool: name, arguments: own } };
      } catch (error) {
        throw inCall({ number: index + 1, tool: name }, error);
      }
    });
  }
}

/** A model often names the controller in each call and not beside them. */
function controllerNamedIn(set: SentSet): string | undefined {
  return [set, ...set.changes.map((call) => call.arguments)]
    .map(({ controller }) => typedController(controller))
    .find((name) => name !== UNNAMED);
}

/** Validated, and without those that apply to the whole set. */
function ownArguments(tool: ModuleTool, sent: Fields, setDryRun: boolean | undefined): Fields {
  const args = parseArgs(tool.argsClass, withOwnNames(tool, sent)) as Fields;
  if (args.undo_at !== undefined)
    throw new ToolError('invalid', 'A set ends as a whole: give undo_at beside changes.');
  // A tool that previews by default runs only if the call or the set says so.
  const isAsked = flagOf(sent.dry_run) === true;
  if (args.dry_run === true && !setDryRun && (isAsked || setDryRun === undefined)) {
    const advice = 'Give dry_run beside changes, true to preview the set or false to apply it';
    throw new ToolError('invalid', `This call would only preview. ${advice}.`);
  }
  return omit(args, ['controller']);
}
