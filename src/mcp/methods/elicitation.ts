import { hash } from 'node:crypto';
import { Injectable, Logger, type OnModuleDestroy } from '@nestjs/common';
import { attempt } from 'es-toolkit/util';
import { hashToken } from '../../changes/hold/pending-changes.js';
import type { UserAnswer } from '../../changes/hold/user-answer.js';
import { Journal } from '../../changes/journal/journal.js';
import { ChangeDescriber } from '../../changes/show/change-describer.js';
import { type Fields, fieldsIn, isFields, textOf } from '../../common/json.js';
import { Vault } from '../../store/vault.js';
import { Dispatcher } from '../../tools/dispatch/dispatcher.js';
import type { Reply } from '../../tools/exit/reply.js';
import type { CallRequest } from '../../tools/tool-request.js';
import { confirmationText, type Preview } from './confirmation-text.js';
import { INVALID_PARAMS, METHOD_NOT_FOUND, RpcError } from '../json-rpc.js';
import { type Channel, type McpClient, MODERN_REVISION } from '../protocol.js';

const CONFIRM_TOOL = 'confirm_destructive_action';
const ELICIT = 'elicitation/create';
const QUESTION = 'confirmation';

/** Some clients accept a form without fields by themselves, so this one has a box to tick. */
const FORM_SCHEMA = {
  type: 'object',
  properties: { apply: { type: 'boolean', title: 'Apply this change', default: false } },
  required: ['apply'],
};

/** What the client echoes with its user's answer. It is encrypted, so the token stays unknown. */
interface RequestState {
  readonly token: string;
  /** Ties the state to one caller and one call. */
  readonly call: string;
  readonly deadline: number;
}

/** Whether the client shows forms, and the server has a way to send it one. */
export function canAskUser({ capabilities, revision, channel, view }: McpClient): boolean {
  if (view?.elicitation === false) return false;
  const modes = capabilities?.elicitation;
  // A client that names no mode has forms.
  if (!isFields(modes) || (modes.form === undefined && modes.url !== undefined)) return false;
  return revision >= MODERN_REVISION || channel?.request !== undefined;
}

/** The reply as a preview, if it is one that waits for a token. */
export function previewIn({ value }: Reply): Preview | undefined {
  const isHeld = isFields(value) && value.confirm_with === CONFIRM_TOOL && 'token' in value;
  return isHeld ? (value as unknown as Preview) : undefined;
}

/**
 * Puts a confirmation to the client's user, and keeps its token from the model. Every answer, and the
 * lack of one, becomes a call of the confirm tool, which applies or closes the change and is audited.
 */
@Injectable()
export class Elicitation implements OnModuleDestroy {
  /** Less than a token lasts, so that the change is still there to be closed. */
  timeoutMs = 280_000;
  private readonly logger = new Logger(Elicitation.name);
  private readonly open = new Map<string, NodeJS.Timeout>();

  constructor(
    private readonly dispatcher: Dispatcher,
    private readonly journal: Journal,
    private readonly vault: Vault,
    private readonly describer: ChangeDescriber,
  ) {}

  /** The model's reply has no sentences; the journal does. */
  inWords(preview: Preview, { caller }: CallRequest): Promise<Preview> {
    return this.describer.preview(caller, hashToken(preview.token), preview);
  }

  /**
   * Up to revision 2025-11-25, the server sends a request of its own while the call waits. Undefined
   * if the client turns out to have no forms, though it declared them.
   */
  async ask(preview: Preview, call: CallRequest, channel?: Channel): Promise<Reply | undefined> {
    const timeout = AbortSignal.timeout(this.timeoutMs);
    const ended = AbortSignal.any(call.abort ? [timeout, call.abort.signal] : [timeout]);
    const answer = await channel
      ?.request?.(ELICIT, formOf(preview), ended)
      .then(answerIn, (cause: unknown) => {
        if (cause instanceof RpcError && cause.code === METHOD_NOT_FOUND) return undefined;
        if (timeout.aborted) return 'timeout';
        return cause instanceof DOMException ? 'cancel' : 'error';
      });
    return answer && this.settle(preview.token, answer, call);
  }

  /** From 2026-07-28, the call ends with this result and the client repeats it with the answer. */
  inputRequired(preview: Preview, call: CallRequest): Fields {
    const { token } = preview;
    const asker = { caller: call.caller, view: call.view, tool: CONFIRM_TOOL, args: {} };
    this.open.set(token, setTimeout(() => void this.timeOut(token, asker), this.timeoutMs).unref());
    const state: RequestState = {
      token,
      call: hashOf(call),
      deadline: Date.now() + this.timeoutMs,
    };
    return {
      resultType: 'input_required',
      inputRequests: { [QUESTION]: { method: ELICIT, params: formOf(preview) } },
      requestState: this.vault.seal(state),
    };
  }

  /** Undefined for a call that brings no answer, which is then planned and asked about anew. */
  resume({ requestState, inputResponses }: Fields, call: CallRequest): Promise<Reply> | undefined {
    const response = fieldsIn(inputResponses)[QUESTION];
    if (requestState === undefined || response === undefined) return undefined;
    const [, state] = attempt(() => this.vault.open<RequestState>(textOf(requestState)));
    if (state?.call !== hashOf(call))
      throw new RpcError(
        INVALID_PARAMS,
        'This requestState is not for this call. Nothing was changed.',
      );
    this.forget(state.token);
    return this.settle(
      state.token,
      Date.now() < state.deadline ? answerIn(response) : 'timeout',
      call,
    );
  }

  /** The questions stay open: another replica, or this one after a restart, can take the answers. */
  onModuleDestroy(): void {
    for (const token of this.open.keys()) this.forget(token);
  }

  private async timeOut(token: string, call: CallRequest): Promise<void> {
    this.forget(token);
    try {
      // The answer may have gone to another replica.
      const entry = await this.journal.findByToken(hashToken(token));
      if (entry?.status === 'pending_confirmation') await this.settle(token, 'timeout', call);
    } catch (error) {
      this.logger.error(error);
    }
  }

  private forget(token: string): void {
    clearTimeout(this.open.get(token));
    this.open.delete(token);
  }

  private settle(token: string, answer: UserAnswer, call: CallRequest): Promise<Reply> {
    return this.dispatcher.call({ ...call, tool: CONFIRM_TOOL, args: { token }, answer });
  }
}

function formOf(preview: Preview): Fields {
  return { message: confirmationText(preview), requestedSchema: FORM_SCHEMA };
}

function answerIn(result: unknown): UserAnswer {
  const { action, content } = fieldsIn(result);
  if (action === 'accept') return fieldsIn(content).apply === true ? 'accept' : 'unticked';
  return action === 'decline' || action === 'cancel' ? action : 'error';
}

function hashOf({ caller, tool, args }: CallRequest): string {
  return hash('sha256', JSON.stringify([caller.key, tool, args]));
}
