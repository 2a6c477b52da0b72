import { Injectable } from '@nestjs/common';
import {
  type ConsoleReader,
  type ConsoleWriter,
  type Fields,
  pathSegment,
  recordPath,
  type Step,
  type StepHandler,
  StepKind,
  textOrNull,
  ToolError,
} from '../../../index.js';
import { AccessClient, send } from '../access-client.js';
import { CARDS_PATH, PASSES_PATH } from './credentials.js';
import { cardId, hasPin } from './held-credentials.js';

export const CARD_STEP = 'access.card';
export const PASS_STEP = 'access.pass';
export const PIN_STEP = 'access.pin';

function holderPath({ context }: Step): string {
  const holders = context?.user_type === 'visitor' ? '/visitors' : '/users';
  return recordPath(holders, context?.user_id);
}

/** The card's token is looked up at the moment of writing, so no stored change holds it. */
@StepKind(CARD_STEP)
@Injectable()
export class CardSteps implements StepHandler {
  async read(step: Step, unifi: ConsoleReader): Promise<Fields | null> {
    const card = await this.find(step, unifi);
    return card ? { user_id: textOrNull(card.user_id) } : null;
  }

  async write(step: Step, unifi: ConsoleWriter): Promise<void> {
    const card = await this.find(step, unifi);
    if (!card) throw new ToolError('not_found', `Access no longer knows '${step.name}'.`);
    const path = `${holderPath(step)}/nfc_cards${step.after?.user_id ? '' : '/delete'}`;
    await send(unifi, 'PUT', path, { body: { token: card.token } });
  }

  private async find({ id, name }: Step, unifi: ConsoleReader): Promise<Fields | undefined> {
    const { rows } = await new AccessClient(unifi).pages(CARDS_PATH);
    const [card, twin] = rows.filter(({ display_id }) => cardId(display_id) === id);
    if (twin) throw new ToolError('conflict', `'${name}' cannot be told from another card.`);
    return card;
  }
}

@StepKind(PASS_STEP)
@Injectable()
export class PassSteps implements StepHandler {
  async read({ id }: Step, unifi: ConsoleReader): Promise<Fields | null> {
    const pass = await new AccessClient(unifi).getOrNull(recordPath(PASSES_PATH, id));
    return pass && { status: pass.status, user_id: textOrNull(pass.user_id) };
  }

  async write(step: Step, unifi: ConsoleWriter): Promise<void> {
    const { status, user_id } = step.after ?? {};
    const id = pathSegment(step.id);
    if (status) await send(unifi, 'PUT', `${PASSES_PATH}/${id}`, { body: { status } });
    else await send(unifi, user_id ? 'PUT' : 'DELETE', `${holderPath(step)}/touch_passes/${id}`);
  }
}

@StepKind(PIN_STEP)
@Injectable()
export class PinSteps implements StepHandler {
  async read(step: Step, unifi: ConsoleReader): Promise<Fields | null> {
    const holder = await new AccessClient(unifi).getOrNull(holderPath(step));
    return holder && { assigned: hasPin(holder) };
  }

  async write(step: Step, unifi: ConsoleWriter): Promise<void> {
    await send(unifi, 'DELETE', `${holderPath(step)}/pin_codes`);
  }
}
