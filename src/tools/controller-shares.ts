import { Injectable } from '@nestjs/common';
import { ToolError } from '../common/errors.js';
import { MAX_CONCURRENT_REQUESTS } from '../common/limits.js';
import { Settings } from '../config/settings.js';

/**
 * Keeps calls that wait for a console that hangs from taking every place in the server. A
 * controller gets no more places than are still free, so some are left however many consoles hang.
 */
@Injectable()
export class ControllerShares {
  private readonly taken = new Map<string, number>();
  private free = MAX_CONCURRENT_REQUESTS;

  constructor(private readonly settings: Settings) {}

  hold<T>(controller: string, work: () => Promise<T>): Promise<T> {
    return this.settings.controllers.length > 1 ? this.counted(controller, work) : work();
  }

  private async counted<T>(controller: string, work: () => Promise<T>): Promise<T> {
    const taken = this.taken.get(controller) ?? 0;
    if (taken >= this.free) {
      const problem = `${taken} calls are waiting for '${controller}' at once`;
      throw new ToolError('unavailable', `${problem}. Try again shortly.`);
    }
    this.count(controller, 1);
    try {
      return await work();
    } finally {
      this.count(controller, -1);
    }
  }

  private count(controller: string, change: 1 | -1): void {
    this.taken.set(controller, (this.taken.get(controller) ?? 0) + change);
    this.free -= change;
  }
}
