import { Injectable } from '@nestjs/common';
import { zipWith } from 'es-toolkit/array';
import type { Actor, ChangeContext } from '../../changes/context.js';
import type { Outcome } from '../../changes/outcome.js';
import { briefRollout } from '../../changes/rollouts/brief-rollout.js';
import { ChangeDescriber } from '../../changes/show/change-describer.js';
import { withoutWords, withWordsAdded } from '../../changes/show/for-people.js';
import { ToolError } from '../../common/errors.js';
import { type Fields, recordsIn } from '../../common/json.js';
import type { Invocation } from '../invocation.js';
import { isInView, Scope } from '../scope/scope.js';

/** Runs a write for a tool call, and puts the facts that come back into the call's audit entry. */
@Injectable()
export class ChangeCalls {
  constructor(
    private readonly scope: Scope,
    private readonly describer: ChangeDescriber,
  ) {}

  actorOf({ caller, request }: Invocation): Actor {
    return {
      caller,
      sees: (tool) => isInView(tool, request.view),
      recheck: () => this.scope.recheck(caller),
    };
  }

  async run(
    call: Invocation,
    write: (context: ChangeContext) => Promise<Outcome>,
  ): Promise<Fields> {
    const actor = this.actorOf(call);
    const { signal, progress } = call;
    const outcome = await write({ actor, clock: () => new Date(), signal, progress });
    Object.assign(call.audit, outcome.facts);
    if ('error' in outcome) throw isForModel(call) ? brief(outcome.error) : outcome.error;
    const { result } = outcome;
    if (isForModel(call)) return briefRollout(withoutWords(result));
    return forReader(call, result, await this.describer.result(call.caller, result));
  }

  /** Rows of the journal, or a page of them, for whoever reads this call's reply. */
  async show(
    call: Invocation,
    list: Fields[] | Fields,
    sitesOffset?: number,
  ): Promise<Fields[] | Fields> {
    if (!Array.isArray(list))
      return { ...list, result: await this.show(call, recordsIn(list.result)) };
    if (isForModel(call)) return list.map((row) => briefRollout(withoutWords(row), sitesOffset));
    const worded = await this.describer.rows(call.caller, list);
    return zipWith(list, worded, (row, words) => forReader(call, row, words));
  }
}

function isForModel({ request }: Invocation): boolean {
  return !request.forPerson && !request.unlisted;
}

/** The error of a rollout that has stopped lists its sites. */
function brief(error: unknown): unknown {
  if (!(error instanceof ToolError && 'sites' in error.details)) return error;
  return new ToolError(error.kind, error.message, briefRollout(error.details));
}

function forReader({ request }: Invocation, original: Fields, worded: Fields): Fields {
  return request.forPerson ? worded : withWordsAdded(original, worded);
}
