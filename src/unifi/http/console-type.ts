import type { ControllerSettings } from '../../config/settings.js';
import type { Endpoint } from './endpoint.js';
import { readReply } from './reply.js';

/** Tells a UniFi OS console from a standalone controller, whose front page redirects. */
export class ConsoleType {
  private detected: Promise<boolean> | undefined;

  constructor(
    private readonly settings: Pick<ControllerSettings, 'consoleType' | 'login'>,
    private readonly endpoint: Endpoint,
  ) {}

  async isStandalone(deadline: number): Promise<boolean> {
    const { consoleType, login } = this.settings;
    // An API key alone works only on UniFi OS, so there is nothing to ask.
    if (consoleType !== 'auto' || !login) return consoleType === 'standalone';
    this.detected ??= this.detect(deadline).catch((error: unknown) => {
      this.forget();
      throw error;
    });
    return this.detected;
  }

  forget(): void {
    this.detected = undefined;
  }

  private async detect(deadline: number): Promise<boolean> {
    const request = { method: 'GET', path: '/', headers: {}, write: false, deadline };
    const reply = await this.endpoint.exchange(request);
    // A console in trouble shows nothing of its kind; reading the reply throws the usual error.
    if (reply.status >= 500 || reply.status === 429) readReply(request, reply, { app: 'os' });
    return reply.status >= 300 && reply.status < 400;
  }
}
