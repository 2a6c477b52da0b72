import { Injectable } from '@nestjs/common';
import { ToolError } from '../../common/errors.js';
import { MAX_CONCURRENT_REQUESTS } from '../../common/limits.js';
import { Shares } from '../../common/async/shares.js';
import { Settings } from '../../config/settings.js';

/**
 * Keeps calls that wait for one console from using up the server's limit on concurrent calls. One
 * client's calls to it leave room both for other clients there and for the same client elsewhere.
 */
@Injectable()
export class ControllerShares {
  private readonly controllers = new Shares(MAX_CONCURRENT_REQUESTS);
  private readonly clients = new Shares(MAX_CONCURRENT_REQUESTS);
  private readonly pairs = new Shares(MAX_CONCURRENT_REQUESTS);

  constructor(private readonly settings: Settings) {}

  hold<T>(client: string, controller: string, work: () => Promise<T>): Promise<T> {
    const { controllers, cloudAccounts } = this.settings;
    const hasSeveral = controllers.length > 1 || cloudAccounts.length > 0;
    return hasSeveral ? this.counted(client, controller, work) : work();
  }

  private async counted<T>(client: string, controller: string, work: () => Promise<T>): Promise<T> {
    const pair = `${client}\n${controller}`;
    const waiting = this.controllers.heldBy(controller);
    // What the controller's share or the client's can still grow by, whichever is less.
    const room = (this.pairs.free - Math.max(waiting, this.clients.heldBy(client))) / 2;
    if (this.pairs.heldBy(pair) >= room) {
      const problem = `${waiting} calls are waiting for '${controller}' at once`;
      throw new ToolError('unavailable', `${problem}. Try again shortly.`);
    }
    const count = (change: 1 | -1): void => {
      this.controllers.take(controller, change);
      this.clients.take(client, change);
      this.pairs.take(pair, change);
    };
    count(1);
    try {
      return await work();
    } finally {
      count(-1);
    }
  }
}
