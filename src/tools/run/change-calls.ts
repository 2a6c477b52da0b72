import { Injectable } from '@nestjs/common';
import type { Actor, ChangeContext } from '../../changes/context.js';
import type { Outcome } from '../../changes/outcome.js';
import type { Fields } from '../../common/json.js';
import type { Invocation } from '../invocation.js';
import { isInView, Scope } from '../scope/scope.js';

/** Runs a write for a tool call, and puts the facts that come back into the call's audit entry. */
@Injectable()
export class ChangeCalls {
  constructor(private readonly scope: Scope) {}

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
    if ('error' in outcome) throw outcome.error;
    return outcome.result;
  }
}
