import { Injectable, type OnModuleInit } from '@nestjs/common';
import { type OutsideChange, OutsideChanges } from '../../../../internal.js';
import { Descriptions, NetworkApi } from '../../core/index.js';
import { pairOrders } from '../../firewall/policies/pair-orders.js';
import { fileSectionsOf } from '../config/file-sections.js';
import { ChangeView, HISTORY_TOOL } from './change-view.js';
import { HistoryStore } from './history-store.js';
import { actionOf } from './record-change.js';
import { Revert } from './revert.js';

/** Offers the changes that were made elsewhere to `undo_change`. */
@Injectable()
export class OutsideChangeSource implements OnModuleInit {
  constructor(
    private readonly outside: OutsideChanges,
    private readonly network: NetworkApi,
    private readonly descriptions: Descriptions,
    private readonly store: HistoryStore,
  ) {}

  onModuleInit(): void {
    this.outside.add((id) => this.find(id));
  }

  private async find(id: string): Promise<OutsideChange | undefined> {
    const found = await this.store.find(id);
    if (!found) return undefined;
    const { change, history } = found;
    const files = fileSectionsOf(this.descriptions);
    // Whoever may see the undo reads its summary, so that names no other record.
    const view = new ChangeView(files, { mayRead: () => false, reaches: () => false });
    const file = view.fileOf(change);
    if (!file) return undefined;
    const resource = change.isOrder ? pairOrders : file.section.resource;
    const tools = resource.toolsOf?.(change.after ?? change.before ?? {}) ?? resource.tools;
    const summary = `${view.summary(file, change)}, done elsewhere`;
    return {
      id,
      controller: history.controller,
      console: '',
      identity: history.identity,
      origin_tool: tools[actionOf(change)] ?? tools.update ?? tools.create ?? 'apply_config',
      summary,
      isShown: (mayRead) => mayRead(HISTORY_TOOL) && file.mayRead({ mayRead }),
      inverse: (ids) =>
        new Revert(this.network.on(history.controller), file, change, summary, ids).plan(files),
    };
  }
}
