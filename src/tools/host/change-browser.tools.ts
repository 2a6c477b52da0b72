import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { IsOptional } from 'class-validator';
import type { Caller } from '../../auth/caller.js';
import { allows } from '../../auth/grants.js';
import { ChangeBrowser, type ChangePage } from '../../changes/journal/change-browser.js';
import { ChangeHistory } from '../../changes/journal/change-history.js';
import type { JournalQuery } from '../../changes/journal/journal-entry.js';
import { CHANGE_STATUSES, type ChangeStatus } from '../../changes/journal/progress.js';
import { ChangeDescriber } from '../../changes/show/change-describer.js';
import type { Fields } from '../../common/json.js';
import { parseRecordTime } from '../../common/time/typed-time.js';
import { Arg } from '../args/arg.decorators.js';
import { Catalogue } from '../catalogue/catalogue.js';
import { HostTools } from '../catalogue/tool-definition.js';
import { Tool } from '../catalogue/tool.decorator.js';
import type { Invocation } from '../invocation.js';
import { ChangeCalls } from '../run/change-calls.js';
import { Scope } from '../scope/scope.js';

const SHORT = { maxLength: 256 };

class BrowseArgs {
  @Arg.choice(['all', 'open', 'names']) list: string = 'all';
  @Arg.text('', SHORT) change_id: string = '';
  @Arg.text('', SHORT) search: string = '';
  @Arg.text('', SHORT) tool: string = '';
  @Arg.text('', SHORT) client: string = '';
  @Arg.text('', SHORT) controller: string = '';
  @Arg.text('', SHORT) before: string = '';
  @IsOptional() @Arg.choice(CHANGE_STATUSES) status?: ChangeStatus;
  @Arg.text('The tag of the reply that the caller already has', SHORT) seen: string = '';
}

/** Behind `GET /changes`. Models have `list_changes`. */
@HostTools('approvers')
@Injectable()
export class ChangeBrowserTools {
  constructor(
    private readonly calls: ChangeCalls,
    private readonly browser: ChangeBrowser,
    private readonly history: ChangeHistory,
    private readonly describer: ChangeDescriber,
    private readonly catalogue: Catalogue,
    private readonly scope: Scope,
  ) {}

  @Tool({ name: 'browse_changes', effect: 'read', description: 'Search and show changes.' })
  async browse(args: BrowseArgs, call: Invocation): Promise<Fields> {
    const found = await this.find(args, call);
    const tag = hash('sha256', JSON.stringify(found)).slice(0, 32);
    call.isRepeat = tag === args.seen;
    return call.isRepeat ? { tag, unchanged: true } : { ...found, tag };
  }

  private async find(args: BrowseArgs, call: Invocation): Promise<object> {
    const { list, change_id, search, tool, client, status } = args;
    const actor = this.calls.actorOf(call);
    const controller = args.controller
      ? this.scope.controllerFor(call.caller, undefined, args.controller)
      : undefined;
    const worded = async (page: ChangePage): Promise<ChangePage> => ({
      ...page,
      rows: await this.describer.rows(call.caller, page.rows),
    });
    if (change_id) {
      const detail = await this.history.detailOf(
        actor,
        await this.history.find(actor, change_id),
        controller,
      );
      return (await this.describer.rows(call.caller, [detail]))[0] ?? {};
    }
    if (list === 'open') return worded(await this.browser.open(actor));
    const reach = this.reachOf(call.caller);
    if (list === 'names') return this.browser.names(actor, reach);
    const before = args.before
      ? (await parseRecordTime('before', args.before)).toISOString()
      : undefined;
    return worded(
      await this.browser.page(actor, { search, tool, client, status, controller, before, reach }),
    );
  }

  private reachOf(caller: Caller): JournalQuery['reach'] {
    const controllers = this.scope.controllers(caller);
    const barred = this.catalogue.moduleTools.filter(
      (tool) => tool.effect !== 'read' && !controllers.some((name) => allows(caller, tool, name)),
    );
    return { controllers, withoutTools: barred.map(({ name }) => name) };
  }
}
