import { Injectable } from '@nestjs/common';

/** Tells calls that only wait to give up, ahead of Nest's hooks, which run once calls have ended. */
@Injectable()
export class Shutdown {
  private readonly controller = new AbortController();

  get begun(): AbortSignal {
    return this.controller.signal;
  }

  begin(): void {
    this.controller.abort();
  }
}
