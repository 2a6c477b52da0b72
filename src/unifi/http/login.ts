import type { ControllerSettings } from '../../config/settings.js';
import { ConsoleError, NO_SITE } from '../console.js';
import type { ConsoleType } from './console-type.js';
import type { Endpoint } from './endpoint.js';
import { readReply } from './reply.js';
import { PassingFailure } from './retry.js';
import { Session } from './session.js';

/** Consoles lock an account after a few failed logins, so each refusal doubles the pause. */
const FIRST_PAUSE_MS = 5_000;
const LONGEST_PAUSE_MS = 300_000;
/** How long to keep a session that was refused while new: logging in again did not help. */
const KEEP_REFUSED_MS = 30_000;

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

  /** Runs `work`, and once more after a new login if the console says that the session is over. */
  async use<T>(deadline: number, work: (session: Session) => Promise<T>): Promise<T> {
    const session = await this.session(deadline);
    try {
      return await work(session);
    } catch (error) {
      if (!endsSession(error) || performance.now() < this.keepUntil) throw error;
      if (this.current === session) this.current = undefined;
    }
    try {
      return await work(await this.session(deadline));
    } catch (error) {
      if (endsSession(error) && this.current) this.keepUntil = performance.now() + KEEP_REFUSED_MS;
      throw error;
    }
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

  /** The status is replaced, since a caller would take a 400 or 404 as news about its own request. */
  private explain(error: ConsoleError): ConsoleError {
    const { status = 0, code } = error.failure;
    if (status >= 500) return error;
    if (status === 429) {
      const wait = error instanceof PassingFailure ? error.retryAfterMs : undefined;
      return this.pauseAfter(new ConsoleError(error.message, { status, code }), wait);
    }
    // A console that is starting up can pass for the other kind.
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

function endsSession(error: unknown): boolean {
  if (!(error instanceof ConsoleError)) return false;
  return error.failure.status === 401 && error.failure.code !== NO_SITE;
}
