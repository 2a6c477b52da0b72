/** Ends what was added, latest first. Node 20 has no `AsyncDisposableStack`. */
export class Disposables implements AsyncDisposable {
  private readonly added: AsyncDisposable[] = [];

  use<T extends AsyncDisposable>(value: T): T {
    this.added.push(value);
    return value;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const value of this.added.toReversed()) await value[Symbol.asyncDispose]();
  }
}
