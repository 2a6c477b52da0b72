import { AsyncLocalStorage } from 'node:async_hooks';

/** A value that one piece of work, and all that it awaits, can ask for. */
export class CallScope<T> {
  private readonly storage = new AsyncLocalStorage<{ value?: T }>();
  private running = 0;

  get current(): T | undefined {
    return this.storage.getStore()?.value;
  }

  async run<R>(value: T, work: () => Promise<R>): Promise<R> {
    const held: { value?: T } = { value };
    this.running += 1;
    try {
      return await this.storage.run(held, work);
    } finally {
      // A timer or socket that the work began keeps this context, and must not see the value.
      held.value = undefined;
      this.running -= 1;
      // While it is on, every promise in the process costs more.
      if (this.running === 0) this.storage.disable();
    }
  }
}
