import { omit, pick } from 'es-toolkit/object';
import { attempt } from 'es-toolkit/util';
import type { RefusalCause } from '../../audit/audit-event.js';
import { isKnownBySecret } from '../../audit/entry/targets.js';
import type { Caller } from '../../auth/caller.js';
import { allows, denialOf } from '../../auth/grants.js';
import { type Fields, fieldsIn, isFields, textOf } from '../../common/json.js';
import { isSecretKey } from '../../common/redact.js';
import { nearest } from '../../common/text/suggest.js';
import { withOwnNames } from '../args/arg-names.js';
import { schemaOf } from '../args/input-schema.js';
import type { Catalogue } from '../catalogue/catalogue.js';
import type { HostTool } from '../catalogue/tool-definition.js';
import { ALL_CONTROLLERS } from '../invocation.js';
import type { JsonSchema } from '../tool-request.js';
import { harmlessFields } from './harmless-fields.js';
import { failedCallArgs, type IsHarmless, type RecordedArgs } from './recorded-args.js';

/**
 * What the audit entry tells the operator of a call that failed. It draws on the whole catalogue,
 * also beyond the caller's scope, so none of it may reach the reply.
 */
export class FailedCalls {
  private isHarmless?: IsHarmless;

  constructor(private readonly catalogue: Catalogue) {}

  argsOf(name: string, args: Fields): RecordedArgs {
    this.isHarmless ??= harmlessFields(this.catalogue.tools);
    const tool = this.catalogue.find(name);
    return failedCallArgs(
      fieldsIn(this.withOwnNames(name, args)),
      tool && schemaOf(tool.argsClass),
      {
        schemaOfCall: (inner) => this.schemaWithoutSecrets(textOf(inner)),
        withOwnNames: (inner, sent) => this.withOwnNames(textOf(inner), sent),
        isHarmless: this.isHarmless,
      },
    );
  }

  /** Why the caller could not call `name`. Undefined if no grant would have helped. */
  causeOf(caller: Caller, name: string, controller: string | null): RefusalCause | undefined {
    const tool = this.catalogue.find(name);
    // Also for a real tool, so that the time of the reply does not tell whether there is one.
    const meant = nearest(
      name,
      this.catalogue.tools.map((each) => each.name),
    );
    if (!tool) return { cause: 'unknown_tool', tool: name.slice(0, 128), nearest: meant };
    if (tool.module === undefined) return this.causeForHostTool(caller, tool);
    const place = controller === ALL_CONTROLLERS ? null : controller;
    if (allows(caller, tool, place ?? '')) return undefined;
    const denial = denialOf(caller, tool, place ?? '');
    if (denial) return { cause: 'denial', tool: name, grant: denial.text };
    // A tool that serves a whole console is not granted for one of its sites.
    const on = tool.consoleWide ? place?.split('/')[0] : place;
    return { cause: 'no_grant', tool: name, grant: `${tool.module}/${name}${on ? `@${on}` : ''}` };
  }

  /** Such as `undo_change`, which comes with any grant to write. */
  private causeForHostTool(caller: Caller, tool: HostTool): RefusalCause | undefined {
    if (tool.audience === 'approvers') return undefined;
    if (tool.audience !== 'writers' && tool.effect === 'read') return undefined;
    const writes = this.catalogue.moduleTools.filter(({ effect }) => effect !== 'read');
    const places = caller.grants.map(({ controller }) => controller ?? '');
    const mayWrite = writes.some((each) => places.some((place) => allows(caller, each, place)));
    if (mayWrite || !writes[0]) return undefined;
    return { cause: 'no_grant', tool: tool.name, grant: `${writes[0].module}.write` };
  }

  /** A call is refused before its arguments get these names, and under another its target is masked. */
  private withOwnNames(name: string, sent: unknown): unknown {
    const tool = this.catalogue.find(name);
    if (!tool || !isFields(sent)) return sent;
    // As `credential_id`, the PIN that was sent as `credential` would be kept.
    const doubtful = Object.keys(sent).filter(
      (field) => isKnownBySecret(field) || isSecretKey(field, tool.secrets),
    );
    const [, renamed] = attempt(() => withOwnNames(tool, omit(sent, doubtful)));
    return renamed ? { ...renamed, ...pick(sent, doubtful) } : sent;
  }

  /** A set that fails early has not yet told the log which arguments of its calls are secret. */
  private schemaWithoutSecrets(name: string): JsonSchema | undefined {
    const tool = this.catalogue.find(name);
    if (!tool) return undefined;
    const { properties = {} } = schemaOf(tool.argsClass);
    return { type: 'object', properties: omit(properties, tool.secrets ?? []) };
  }
}
