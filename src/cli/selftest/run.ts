import type { INestApplicationContext } from '@nestjs/common';
import { LOCAL_OPERATOR } from '../../auth/local-operator.js';
import { messageOf, ToolError } from '../../common/errors.js';
import type { Fields } from '../../common/json.js';
import { Locks } from '../../store/locks.js';
import { Catalogue } from '../../tools/catalogue/catalogue.js';
import { Scope } from '../../tools/scope/scope.js';
import { ConsoleError, type ControllerInfo } from '../../unifi/console.js';
import { ConsoleRegistry } from '../../unifi/console-registry.js';
import { CommandError } from '../run-command.js';
import type { Check } from './check.js';
import { paceFor } from './cloud-pace.js';
import { describeWrites } from './consent.js';
import { ConsoleTools } from './console-tools.js';
import { checkReads } from './reads.js';
import { Report } from './report.js';
import { findUnused } from './unused.js';
import { WriteChecks } from './writes.js';

export interface RunOptions {
  readonly controller?: string;
  readonly writes?: boolean;
  /** Keeps every request and reply, for `report`. */
  readonly record?: boolean;
  readonly stop: AbortSignal;
  readonly tell: (...lines: string[]) => void;
  /** Asked once, after the writes have been described. */
  readonly agree: () => Promise<boolean>;
  /** Gets each result as it comes. */
  readonly show?: (check: Check) => void;
}

/** One self-test of one controller. */
export class SelftestRun {
  readonly checks: Check[] = [];
  readonly controller: ControllerInfo;
  private readonly tools: ConsoleTools;
  private readonly recording?: Report;

  constructor(
    private readonly app: INestApplicationContext,
    private readonly options: RunOptions,
  ) {
    // Among several controllers, a write must name its own.
    const write = app.get(Catalogue).moduleTools.find(({ effect }) => effect !== 'read');
    const judgedAs = options.writes ? write : undefined;
    const name = app.get(Scope).controllerFor(LOCAL_OPERATOR, judgedAs, options.controller);
    this.controller = app.get(ConsoleRegistry).reader(name).controller;
    this.tools = new ConsoleTools(app, name, paceFor(app, this.controller, options.tell));
    if (options.record) this.recording = new Report(this.controller);
  }

  /** Throws what would otherwise fail every read in the same way, each after its own timeout. */
  async connect(): Promise<void> {
    const { name, viaCloud } = this.controller;
    const unifi = this.app.get(ConsoleRegistry).reader(name);
    try {
      await unifi.route();
      if (viaCloud) await unifi.get('network', '/api/self/sites').catch(throwUnlessFromConsole);
    } catch (error) {
      throw new CommandError(`${messageOf(error)} \`mcp-unifi doctor\` checks the settings.`);
    }
  }

  async perform(): Promise<void> {
    const { writes, stop, tell } = this.options;
    await this.collect(checkReads(this.tools, stop));
    if (stop.aborted || !this.tools.has('list_networks')) return;
    if (writes) return this.writeAlone();
    for (const record of await new WriteChecks(this.tools).leftovers()) {
      tell(`An earlier run left the ${record}. selftest --writes removes it.`);
    }
  }

  async report(): Promise<Fields | undefined> {
    return this.recording?.finish(this.tools);
  }

  /** Two runs at once would take each other's records for leftovers. */
  private async writeAlone(): Promise<void> {
    const lock = `selftest:${this.controller.name}`;
    if (await this.app.get(Locks).ifFree(lock, () => this.write())) return;
    throw new CommandError('Another self-test is writing to this controller. Nothing was written.');
  }

  private async write(): Promise<void> {
    const { stop, tell, agree } = this.options;
    const writes = new WriteChecks(this.tools);
    const unused = await findUnused(this.tools).catch((error: unknown) => {
      if (!(error instanceof ToolError)) throw error;
      throw new CommandError(
        `Nothing was written: what the site uses is unknown. ${error.message}`,
      );
    });
    tell(...describeWrites(this.controller, unused, await writes.leftovers()));
    if (stop.aborted || !(await agree())) throw new CommandError('Nothing was written.');

    for await (const removed of writes.removeAll()) {
      this.add(
        removed.status === 'works' ? { ...removed, detail: 'From an earlier run.' } : removed,
      );
    }
    try {
      await this.collect(writes.createAndEdit(unused, stop));
    } finally {
      await this.collect(writes.removeAll());
    }
  }

  private async collect(checks: AsyncIterable<Check>): Promise<void> {
    for await (const check of checks) this.add(check);
  }

  private add(check: Check): void {
    this.checks.push(check);
    this.recording?.add(check);
    this.options.show?.(check);
  }
}

/** Any answer of the console's own shows that the cloud reaches it. */
function throwUnlessFromConsole(error: unknown): void {
  if (!(error instanceof ConsoleError) || error.failure.status === undefined) throw error;
}
