import { messageOf, ToolError } from '../../common/errors.js';
import type { ControllerSettings } from '../../config/settings.js';
import { ConsoleError, type Route, type SocketListener } from '../console.js';
import { UntrustedCertificate } from '../tls/certificate-trust.js';
import type { Dialer } from '../tls/dialer.js';
import { ConsoleType } from './console-type.js';
import { Endpoint } from './endpoint.js';
import type { WireReply } from './exchange.js';
import { Login } from './login.js';
import { observed } from './observed-calls.js';
import { isMetered, Throttle } from './throttle.js';
import { readReply } from './reply.js';
import { retryRead } from './retry.js';
import { type Answer, type Call, type Destination, ROOTS, type Transport } from './transport.js';

const TIMEOUT_MS = 15_000;
/** Protect may first have to wake a camera. */
const PROTECT_TIMEOUT_MS = 30_000;

/** How to reach a console, and its credentials. */
interface ConnectionTarget extends Pick<ControllerSettings, 'consoleType' | 'apiKey' | 'login'> {
  readonly dialer: Dialer;
  readonly access?: { readonly dialer: Dialer; readonly token: string };
  close?(): Promise<void>;
}

/** Sends calls to the right application of one console, with the right credential. */
export class Connection implements Transport {
  readonly main: Endpoint;
  private readonly access: { readonly endpoint: Endpoint; readonly token: string } | undefined;
  private readonly type: ConsoleType;
  private readonly login: Login | undefined;
  private readonly protectThrottle = new Throttle();

  constructor(private readonly target: ConnectionTarget) {
    const { dialer, access, login } = target;
    this.main = new Endpoint(dialer);
    this.access = access && { endpoint: new Endpoint(access.dialer), token: access.token };
    this.type = new ConsoleType(target, this.main);
    this.login = login && new Login(login, this.main, this.type);
  }

  perform(call: Call): Promise<Answer> {
    const { method, body, write = false } = call;
    const deadline = deadlineOf(call);
    const once = (): Promise<Answer> =>
      this.withDestination(call, deadline, async ({ endpoint, path, headers, session }) => {
        const request = { method, path, headers, body, write, deadline };
        const exchange = (): Promise<WireReply> => endpoint.exchange(request);
        const reply = await (isMetered(call)
          ? this.protectThrottle.send(request, exchange)
          : exchange());
        if (reply.status !== 401) session?.update(reply.headers);
        return { body: readReply(request, reply, call), bytes: reply.body.length };
      });
    return observed(call, write ? once() : retryRead(once, deadline));
  }

  async follow(call: Call, listener: SocketListener, signal: AbortSignal): Promise<void> {
    const { follow } = await import('./follow.js');
    await follow((open) => this.withDestination(call, deadlineOf(call), open), listener, signal);
  }

  route(): Promise<Route> {
    return this.main.route().catch((error: unknown) => {
      if (error instanceof UntrustedCertificate) throw new ConsoleError(error.message);
      throw new ConsoleError(
        `Cannot reach ${this.main.dialer.address} (${messageOf(error)}). Check UNIFI_HOST and UNIFI_PORT ` +
          '(443 on a console, 11443 on UniFi OS Server, 8443 on a standalone controller).',
      );
    });
  }

  /** `work` runs a second time only if it fails with a 401 or 403 that a new login may cure. */
  private async withDestination<T>(
    call: Call,
    deadline: number,
    work: (destination: Destination) => Promise<T>,
  ): Promise<T> {
    const { app, credential = 'auto' } = call;
    if (app === 'access') {
      if (!this.access) throw missing('an Access token: set UNIFI_ACCESS_API_KEY');
      const { endpoint, token } = this.access;
      return work({
        endpoint,
        path: call.path,
        headers: { authorization: `Bearer ${token}` },
        deadline,
      });
    }

    const standalone = await this.type.isStandalone(deadline);
    if (standalone && app !== 'network') {
      const message = 'This needs a UniFi OS console, not a standalone controller.';
      throw new ConsoleError(message, { unsupported: true });
    }
    const destination = {
      endpoint: this.main,
      path: (standalone ? '' : ROOTS[app]) + call.path,
      deadline,
    };
    if (credential === 'none') return work({ ...destination, headers: {} });

    const { apiKey } = this.target;
    const keyOpensIt = apiKey !== undefined && !(standalone && this.login);
    if (credential === 'key' || (credential === 'auto' && keyOpensIt)) {
      if (!apiKey) throw missing('an API key: set UNIFI_API_KEY');
      return work({ ...destination, headers: { 'x-api-key': apiKey } });
    }
    if (!this.login) throw missing('a local login: set UNIFI_OS_USERNAME and UNIFI_OS_PASSWORD');
    return this.login.use(call, deadline, (session) =>
      work({ ...destination, headers: session.headers, session }),
    );
  }

  async close(): Promise<void> {
    await Promise.all([this.main.close(), this.access?.endpoint.close()]);
    await this.target.close?.();
  }
}

function deadlineOf({ app, timeoutMs }: Call): number {
  return performance.now() + (timeoutMs ?? (app === 'protect' ? PROTECT_TIMEOUT_MS : TIMEOUT_MS));
}

function missing(what: string): ToolError {
  return new ToolError('unsupported', `This needs ${what}.`);
}
