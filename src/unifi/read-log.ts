import type { ConsoleApp, ControllerInfo } from './console.js';

const listening = new WeakMap<ControllerInfo, Set<ReadLog>>();

/** The replies that one controller gave during some work, to be used again without a request. */
export class ReadLog {
  private readonly replies = new Map<unknown, ConsoleApp>();

  constructor(private readonly controller: ControllerInfo) {}

  /** Called with every read of a controller. */
  static note(controller: ControllerInfo, app: ConsoleApp, reply: Promise<unknown>): void {
    for (const log of listening.get(controller) ?? []) {
      reply.then((body) => log.replies.set(body, app)).catch(() => {});
    }
  }

  async during<T>(work: () => Promise<T>): Promise<T> {
    const logs = listening.get(this.controller) ?? new Set();
    listening.set(this.controller, logs.add(this));
    try {
      return await work();
    } finally {
      logs.delete(this);
    }
  }

  of(app: string): unknown[] {
    return [...this.replies].flatMap(([body, from]) => (from === app ? [body] : []));
  }
}
