import { Injectable } from '@nestjs/common';
import { memoize } from 'es-toolkit/function';
import { type ConsoleReader, type Impact, type Step, ToolError } from '../../../../index.js';
import {
  type AccessChange,
  APPROVAL_CONDITIONS,
  ChecksPlans,
  earlierSteps,
  inTurns,
  type PlanCheck,
  type PlanUnderCheck,
  presentOf,
  takeTurns,
} from '../../../../internal.js';
import { SitePlanner } from '../../core/index.js';
import { SiteDifference } from '../../model/difference/difference.js';
import { Guardrails } from '../guardrails/guardrails.js';
import { mayRename } from '../guardrails/names.js';
import { lockoutOf, mayLockOut } from '../lockout/lockout.js';
import {
  afterSteps,
  asListedSteps,
  changesModel,
  isOfNetwork,
  mayChangeAccess,
  modelInTurns,
} from '../site/planned-records.js';
import { readSiteRecords } from '../site/site-records.js';
import { describeUnread, type SiteView } from '../site/site-view.js';
import { accessChangeOf } from './access-change.js';
import type { Views } from './places.js';

/** Reads the site once for each plan: for what it opens and closes, its guardrails and a lockout. */
@ChecksPlans()
@Injectable()
export class AccessCheck implements PlanCheck {
  constructor(private readonly guardrails: Guardrails) {}

  async readAhead(tool: string, unifi: ConsoleReader): Promise<void> {
    if (changesModel(tool)) await readSiteRecords(new SitePlanner(unifi));
  }

  async assessPlan({ steps: all, unifi, mayRead, reversed }: PlanUnderCheck): Promise<Impact> {
    const { name: controller } = unifi.controller;
    const planned = all.filter(isOfNetwork);
    const isGuarded = this.guardrails.of(controller).length > 0;
    if (!planned.some((step) => mayMatter(step) || (isGuarded && mayRename(step)))) return {};

    const site = new SitePlanner(presentOf(unifi));
    // The reader may show the site as it will be, such as after the timed changes have ended.
    const earlier = (earlierSteps(unifi) ?? []).filter(isOfNetwork);
    const reading = await readSiteRecords(site, [...earlier, ...planned]);
    const unread = reading.unread.length > 0 && describeUnread(reading.unread);
    if (unread && isGuarded) {
      throw new ToolError(
        'console',
        `${unread}, so nothing shows that this change keeps the guardrails.`,
      );
    }
    const start = afterSteps(reading.records, await asListedSteps(site, reading.records, earlier));
    const steps = await asListedSteps(site, start, planned);
    const isReadable = memoize(mayRead);
    const viewOf = async (records: SiteView['records']): Promise<SiteView> => ({
      records,
      model: await modelInTurns(records),
      mayRead: isReadable,
    });
    const present = await viewOf(start);
    const changed = await viewOf(afterSteps(start, steps));
    const views = reversed
      ? { before: changed, after: present }
      : { before: present, after: changed };
    return {
      ...(await this.compare(views, controller, reversed ? [] : planned, unread)),
      ...(!reversed &&
        earlier.length === 0 &&
        (unifi.controller.viaCloud || planned.some(mayLockOut)) &&
        (await lockoutOf(reading, steps, changed.model))),
    };
  }

  private async compare(
    views: Views,
    controller: string,
    steps: readonly Step[],
    unread: string | false,
  ): Promise<Impact> {
    const difference = await inTurns(
      SiteDifference.of({ before: views.before.model, after: views.after.model }),
    );
    await takeTurns();
    const breach = this.guardrails.breachOf(views, controller, steps, difference);
    if (breach)
      throw new ToolError('forbidden', `${breach} Only the operator can change a guardrail.`);
    const access = await accessChangeOf(views, difference);
    return {
      access: unread ? inDoubt(access, unread) : access,
      needsConfirmation: access.exposes,
      warnings: this.warningsOf(views.after, controller),
    };
  }

  /** They give no example, which would name clients: a warning that changes makes a preview stale. */
  private warningsOf(view: SiteView, controller: string): string[] {
    return this.guardrails.statesOf(view, controller).flatMap(({ name, state }) => {
      if (state === 'holds') return [];
      const what = state === 'broken' ? 'is already broken' : 'cannot be checked in full';
      return `Guardrail '${name}' ${what}, whether or not this change is made. audit_security says why.`;
    });
  }
}

function mayMatter(step: Step): boolean {
  const switchesWlan = step.type === 'wlan' && step.after?.enabled !== undefined;
  return mayChangeAccess(step) || mayLockOut(step) || switchesWlan;
}

function inDoubt(access: AccessChange, problem: string): AccessChange {
  const unknown = [`${problem}, so it may open or close more.`, ...(access.unknown ?? [])];
  return {
    ...access,
    unknown,
    conditions: APPROVAL_CONDITIONS,
    fingerprint: access.fingerprint ?? 'unread',
  };
}
