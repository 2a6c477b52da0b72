import type { ControllerSettings } from '../../config/settings.js';
import { type ConsoleApp, ConsoleError, hasStatus, NO_SITE } from '../console.js';
import type { ConsoleType } from './console-type.js';
import type { Endpoint } from './endpoint.js';
import { readReply } from './reply.js';
import { TransientError } from './retry.js';
import { Session } from './session.js';

/** Consoles lock an account after a few failed logins, so each refusal doubles the pause. */
const FIRST_PAUSE_MS = 5_000;
const LONGEST_PAUSE_MS = 300_000;
/** How long to keep a session that was refused while new: logging in again did not help. */
const KEEP_REFUSED_MS = 30_000;

interface Purpose {
  readonly app: ConsoleApp;
  readonly write?: boolean;
}

/** The one login that all calls to a console share. */
export class Login {
  private pending: Promise<Session> | undefined;
  private current: Session | undefined;
  private keepUntil = 0;
  private pause:
    { readonly error: ConsoleError; readonly ms: number; readonly until: number } | undefined;

  constructor(
    private readonly account: NonNullable<ControllerSettings['login']>,
    private readonly endpoint: Endpoint,
    private readonly type: ConsoleType,
  ) {}

  /**
   * Runs `work`, and once more after a new login if the session may be over. A write that is
   * refused in this way was not applied, so it too can be sent again.
   */
  async use<T>(
    purpose: Purpose,
    deadline: number,
    work: (session: Session) => Promise<T>,
  ): Promise<T> {
    const session = await this.session(deadline);
    try {
      return await work(session);
    } catch (error) {
      if (!mayEndSession(error) || this.isKnownRefusal(error, purpose, session)) throw error;
      if (this.current === session) this.current = undefined;
    }
    const renewed = await this.session(deadline);
    try {
      return await work(renewed);
    } catch (error) {
      if (isForbiddenWrite(error, purpose)) renewed.viewOnlyApps.add(purpose.app);
      else if (mayEndSession(error)) this.keepUntil = performance.now() + KEEP_REFUSED_MS;
      throw error;
    }
  }

  /** Whether a new login has already failed to cure such a refusal. */
  private isKnownRefusal(error: unknown, purpose: Purpose, session: Session): boolean {
    return isForbiddenWrite(error, purpose)
      ? session.viewOnlyApps.has(purpose.app)
      : performance.now() < this.keepUntil;
  }

  private async session(deadline: number): Promise<Session> {
    if (this.current) return this.current;
    if (this.pause && performance.now() < this.pause.until) throw this.pause.error;
    this.pending ??= this.logIn(deadline).finally(() => (this.pending = undefined));
    return this.pending;
  }

  private async logIn(deadline: number): Promise<Session> {
    const path = (await this.type.isStandalone(deadline)) ? '/api/login' : '/api/auth/login';
    const body = { ...this.account, rememberMe: true };
    const request = { method: 'POST', path, headers: {}, body, write: false, deadline };
    const reply = await this.endpoint.exchange(request);
    try {
      readReply(request, reply, { app: 'os' });
    } catch (error) {
      throw error instanceof ConsoleError ? this.explain(error) : error;
    }
    this.pause = undefined;
    this.current = new Session(reply.headers);
    return this.current;
  }

  /**
   * The status is replaced, since a caller would take the login's 400 or 404 for the answer to its
   * own request.
   */
  private explain(error: ConsoleError): ConsoleError {
    const { status = 0, code } = error.failure;
    if (status >= 500) return error;
    if (status === 429) {
      const wait = error instanceof TransientError ? error.retryAfterMs : undefined;
      return this.pauseAfter(new ConsoleError(error.message, { status, code }), wait);
    }
    // A console that is starting up can be mistaken for the other kind (UniFi OS or standalone).
    this.type.forget();
    if (![400, 401, 403, 499].includes(status)) {
      return new ConsoleError(`${error.message} (while logging in; see UNIFI_CONSOLE_TYPE)`);
    }
    const advice =
      status === 499 || /2fa|mfa/i.test(code ?? '')
        ? 'The account needs two-factor authentication (2FA), which a server cannot give. Use an API key, or a local account without it.'
        : 'Check UNIFI_OS_USERNAME and UNIFI_OS_PASSWORD; the account must be a local one.';
    return this.pauseAfter(new ConsoleError(`${error.message}. ${advice}`, { status: 401, code }));
  }

  private pauseAfter(error: ConsoleError, askedMs?: number): ConsoleError {
    const usual = Math.max(FIRST_PAUSE_MS, (this.pause?.ms ?? 0) * 2);
    const ms = Math.min(askedMs ?? usual, LONGEST_PAUSE_MS);
    this.pause = { error, ms, until: performance.now() + ms };
    return error;
  }
}

/** A cookie that has timed out gets 401, and one from before the console restarted gets 403. */
function mayEndSession(error: unknown): boolean {
  return hasStatus(error, 401, 403) && error.failure.code !== NO_SITE;
}

function isForbiddenWrite(error: unknown, { write = false }: Purpose): boolean {
  return write && hasStatus(error, 403);
}
