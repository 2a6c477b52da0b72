import type { IncomingHttpHeaders } from 'node:http';
import type { Dispatcher } from 'undici';
import { messageOf } from '../../common/errors.js';
import { ConsoleError } from '../console.js';
import { UntrustedCertificate } from '../tls/certificate-trust.js';
import { TransientError } from './retry.js';

/** Several times the client list of a site with 20,000 clients. */
export const MAX_REPLY_MB = 128;

export interface WireRequest {
  readonly method: string;
  /** Goes before `path` on the wire, and is left out of messages. */
  readonly prefix?: string;
  /** With its query. */
  readonly path: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: unknown;
  readonly write: boolean;
  /** On the clock of `performance.now()`. */
  readonly deadline: number;
  /** What to do about these failures. */
  readonly advice?: { readonly unreachable?: string; readonly cutShort?: string };
}

export interface WireReply {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: Buffer;
}

export function describeRequest({ method, path }: WireRequest): string {
  return `UniFi ${method} ${path.split('?', 1)[0]}`;
}

export function advised(problem: string, advice?: string): string {
  return advice ? `${problem}. ${advice}` : problem;
}

/** A 408 says only that a relay stopped waiting. */
export function isRefusal(status: number): boolean {
  return status >= 400 && status < 500 && status !== 408;
}

/** One request and its reply. It knows whether the request went out, which `request()` hides. */
export class Exchange implements Dispatcher.DispatchHandler {
  readonly reply: Promise<WireReply>;
  private resolve!: (reply: WireReply) => void;
  private reject!: (error: ConsoleError) => void;
  private readonly timer: NodeJS.Timeout;
  private readonly chunks: Buffer[] = [];
  private size = 0;
  private status = 0;
  private headers: IncomingHttpHeaders = {};
  private sent: Dispatcher.DispatchController | undefined;
  private failed = false;
  private release: (() => void) | undefined;

  constructor(
    private readonly request: WireRequest,
    private readonly address: string,
  ) {
    this.reply = new Promise((resolve, reject) => {
      this.resolve = resolve;
      this.reject = reject;
    });
    const late = `timed out: ${address} did not answer in time`;
    this.timer = setTimeout(
      () => this.fail(late, { timedOut: true }),
      Math.max(1, request.deadline - performance.now()),
    );
  }

  /**
   * Resolves when the pool is done with the request, which can be after it has timed out. Otherwise
   * timed-out requests would pile up in the pool, and each would later cost a handshake.
   */
  async sendOver(pool: Dispatcher): Promise<void> {
    if (this.failed) return;
    const { method, prefix = '', headers, body } = this.request;
    const path = prefix + this.request.path;
    const json = body !== undefined && { 'content-type': 'application/json' };
    const options = { method, path, headers: { ...headers, ...json }, body: JSON.stringify(body) };
    await new Promise<void>((release) => {
      this.release = release;
      pool.dispatch(options, this);
    });
  }

  /** Called just before the first byte is written. Nothing goes out late, or a second time. */
  onRequestStart(controller: Dispatcher.DispatchController): void {
    if (this.failed || this.sent) controller.abort(new Error('the connection was reset'));
    else this.sent = controller;
  }

  onResponseStart(_: unknown, status: number, headers: IncomingHttpHeaders): void {
    this.status = status;
    this.headers = headers;
    this.checkSize(Number(headers['content-length']));
  }

  onResponseData(_: unknown, chunk: Buffer): void {
    this.size += chunk.length;
    this.chunks.push(chunk);
    this.checkSize(this.size);
  }

  onResponseEnd(): void {
    this.release?.();
    clearTimeout(this.timer);
    const body = Buffer.concat(this.chunks.splice(0), this.size);
    this.resolve({ status: this.status, headers: this.headers, body });
  }

  onResponseError(_: unknown, error: NodeJS.ErrnoException): void {
    this.release?.();
    const cause = messageOf(error).trim() || error.code;
    const { unreachable, cutShort } = this.request.advice ?? {};
    if (error instanceof UntrustedCertificate) this.fail(`was not sent. ${cause}`);
    else if (this.status)
      this.fail(advised(`failed: the reply was cut short (${cause})`, cutShort));
    else if (this.sent) this.fail(`failed: the connection was lost (${cause})`, { passing: true });
    else
      this.fail(advised(`failed: cannot reach ${this.address} (${cause})`, unreachable), {
        passing: true,
      });
  }

  private checkSize(bytes: number): void {
    if (bytes > MAX_REPLY_MB * 2 ** 20)
      this.fail(`failed: the reply is over the limit of ${MAX_REPLY_MB} MB`);
  }

  private fail(problem: string, { timedOut = false, passing = false } = {}): void {
    if (this.failed) return;
    this.failed = true;
    clearTimeout(this.timer);
    const mayHaveLanded = this.request.write && this.sent !== undefined && !isRefusal(this.status);
    const message = `${describeRequest(this.request)} ${problem}`;
    const error = new (passing ? TransientError : ConsoleError)(message, {
      timedOut,
      mayHaveLanded,
    });
    this.reject(error);
    this.sent?.abort(error);
  }
}
