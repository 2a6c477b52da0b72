import { setTimeout as sleep } from 'node:timers/promises';
import { countBy } from 'es-toolkit';
import { expect } from 'vitest';
import type { Simulator } from '../../src/simulator/index.js';
import { type Answer, type Call, newGroup } from './installation.js';

/** The argument by which each tool's call is found in the audit log. A confirm's is masked. */
const MARKERS = ['search', 'name', 'group_id', 'change_id'];

function keyOf(tool: string, args: any) {
  const markers = tool === 'confirm_destructive_action' ? [] : MARKERS;
  return [tool, ...markers.map((name) => args[name] ?? '')].join(' ');
}

/** Reads, refusals, writes, confirmed deletes and undos, with a record of what was answered. */
export class Load {
  readonly answered: string[] = [];
  readonly changeIds: string[] = [];
  /** Confirms and undos that got no answer, which a client would send again. */
  private readonly unanswered: [string, object][] = [];

  private static serial = 0;

  /** Without a pause after each job, reads take the CPU from the writes that a test waits for. */
  constructor(private readonly pauseMs = 0) {}

  /** Each resolves when its work is done, and rejects if the server goes away first. */
  jobs(call: Call): (() => Promise<unknown>)[] {
    const mark = () => `load-${Load.serial++}`;
    const send = (tool: string, args: object) => this.send(call, tool, args);
    const create = async () => (await send('create_firewall_group', newGroup(mark()))).body;
    return [
      () => send('list_clients', { search: mark() }),
      () => send(`no_such_tool-${mark()}`, {}),
      async () => {
        const { change_id } = await create();
        if (change_id) await send('undo_change', { change_id });
      },
      async () => {
        const { _id } = await create();
        const { token } = _id ? (await send('delete_firewall_group', { group_id: _id })).body : {};
        if (token) await send('confirm_destructive_action', { token });
      },
    ];
  }

  /** Runs each job over and over, on each of `calls`, until the server goes away or `stop` says so. */
  async run(calls: Call[], stop = () => false) {
    const repeat = async (job: () => Promise<unknown>) => {
      while (!stop()) {
        await job();
        if (this.pauseMs > 0) await sleep(this.pauseMs);
      }
    };
    const retries = this.unanswered.splice(0).map((sent) => this.send(calls[0]!, ...sent));
    await Promise.allSettled([...retries, ...calls.flatMap((call) => this.jobs(call)).map(repeat)]);
  }

  /** The answered calls and changes that these audit entries lack. */
  missingFrom(entries: any[]): string[] {
    const logged = countBy(entries, ({ tool, args }) => keyOf(tool, args));
    const loggedChanges = new Set(entries.map(({ change_id }) => change_id));
    const calls = Object.entries(countBy(this.answered, String))
      .filter(([key, count]) => (logged[key] ?? 0) < count)
      .map(([key]) => key);
    return [...calls, ...this.changeIds.filter((id) => !loggedChanges.has(id))];
  }

  private async send(call: Call, tool: string, args: object): Promise<Answer> {
    const answer = await call(tool, args).catch((error) => {
      if (/^(confirm|undo)/.test(tool)) this.unanswered.push([tool, args]);
      throw error;
    });
    // A request that a stopping server turns away at the door is no call.
    if (answer.body.error !== 'The server is shutting down.') this.answered.push(keyOf(tool, args));
    if (answer.body.change_id) this.changeIds.push(answer.body.change_id);
    return answer;
  }
}

/** Takes the writes out of the console's bounded request log. `Load` never asks for one twice. */
export function takeWrites(simulator: Simulator): string[] {
  return simulator.requests
    .splice(0)
    .filter(({ write }) => write)
    .map(({ method, path, body }) => `${method} ${path} ${JSON.stringify(body)}`);
}

export function expectEachOnce(writes: string[]) {
  expect(writes.length).toBeGreaterThan(0);
  expect(Object.entries(countBy(writes, String)).filter(([, count]) => count > 1)).toEqual([]);
}
