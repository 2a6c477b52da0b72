import type { INestApplicationContext } from '@nestjs/common';
import { LOCAL_OPERATOR } from '../../auth/local-operator.js';
import { ChangePolicy } from '../../changes/change-policy.js';
import { ToolError } from '../../common/errors.js';
import { type Fields, fieldsIn, recordsIn, textOf } from '../../common/json.js';
import { Catalogue } from '../../tools/catalogue/catalogue.js';
import { Dispatcher } from '../../tools/dispatch/dispatcher.js';
import type { ModuleTool } from '../../tools/catalogue/tool-definition.js';

/** The tools of one controller, called through the dispatcher as the local operator. */
export class ConsoleTools {
  constructor(
    private readonly app: INestApplicationContext,
    readonly controller: string,
    private readonly beforeCall?: () => Promise<void>,
  ) {}

  get all(): ModuleTool[] {
    return this.app.get(Catalogue).moduleTools;
  }

  has(tool: string): boolean {
    return this.app.get(Catalogue).find(tool) !== undefined;
  }

  needsApproval(tool: string): boolean {
    const subject = { originTool: tool, controller: this.controller };
    return this.app.get(ChangePolicy).needsApproval(subject, []);
  }

  /** Throws a `ToolError` if the call fails. */
  call(tool: string, args: Fields = {}): Promise<unknown> {
    return this.dispatch(tool, { ...args, controller: this.controller });
  }

  confirm(token: unknown): Promise<unknown> {
    return this.dispatch('confirm_destructive_action', { token });
  }

  /** Every record of a list, with all its fields. */
  async allRows(tool: string): Promise<Fields[]> {
    const rows: Fields[] = [];
    let cursor: unknown;
    do {
      const page = await this.call(tool, { fields: ['*'], cursor });
      rows.push(...this.rowsIn(tool, page));
      cursor = fieldsIn(page).next_cursor;
    } while (cursor);
    return rows;
  }

  /** As `allRows`, but a list that the console does not offer is empty. */
  async offeredRows(tool: string): Promise<Fields[]> {
    try {
      return await this.allRows(tool);
    } catch (error) {
      if (error instanceof ToolError && error.kind === 'unsupported') return [];
      throw error;
    }
  }

  rowsIn(tool: string, page: unknown): Fields[] {
    const { rowsKey = 'result' } = this.app.get(Catalogue).find(tool) ?? {};
    return recordsIn(Array.isArray(page) ? page : fieldsIn(page)[rowsKey]);
  }

  private async dispatch(tool: string, args: Fields): Promise<unknown> {
    await this.beforeCall?.();
    const { value, failure } = await this.app
      .get(Dispatcher)
      .call({ caller: LOCAL_OPERATOR, tool, args, view: { listing: 'full' } });
    if (failure) throw new ToolError(failure, textOf(fieldsIn(value).error));
    return value;
  }
}

export function idOf(row: Fields): unknown {
  return row._id ?? row.id;
}
