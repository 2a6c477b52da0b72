import { Injectable } from '@nestjs/common';
import {
  type ConsoleReader,
  type ConsoleWriter,
  type Fields,
  invert,
  type Step,
  type StepHandler,
  StepKind,
} from '../../../../index.js';
import { leavesOf } from '../../../../internal.js';
import { SiteApi, SiteWriter } from '../../core/index.js';
import { among, orderIn, orderOf, RELATIVE_ORDER_STEP, withOrder } from './pair-orders.js';
import { writeOrder } from './policy-store.js';

/** Orders some policies of a pair among each other. Others may come and go, as in the same change. */
@StepKind(RELATIVE_ORDER_STEP)
@Injectable()
export class RelativeOrderHandler implements StepHandler {
  async read({ id, after }: Step, unifi: ConsoleReader): Promise<Fields> {
    const { id: _, ...held } = await orderOf(new SiteApi(unifi), id);
    return among(held, leavesOf(after));
  }

  async write({ id, after }: Step, unifi: ConsoleWriter): Promise<void> {
    const site = new SiteWriter(unifi);
    await writeOrder(site, id, orderIn(withOrder(await orderOf(site, id), after ?? {})));
  }

  async inverse(step: Step): Promise<Step[]> {
    return [invert(step)];
  }
}
