import { Inject, Logger, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import {
  first,
  firstValueFrom,
  fromEvent,
  merge,
  type Observable,
  of,
  Subject,
  takeUntil,
  timer,
} from 'rxjs';
import { messageOf, ToolError } from '../common/errors.js';
import type { Fields } from '../common/json.js';
import { Shutdown } from '../common/shutdown.js';
import { notThroughCloud } from './cloud/unsupported.js';
import {
  type ConsoleApp,
  ConsoleError,
  type Consoles,
  type ControllerInfo,
  type RequestOptions,
} from './console.js';
import { type Coverage, EventBuffer, type EventFilter, type EventUpdate } from './event-buffer.js';

/** How long a call waits for a socket's first attempt to connect. */
const CONNECT_WAIT_MS = 15_000;
/** Long enough for a caller who waits again to find the socket open. */
const LINGER_MS = 30_000;

/** A console's WebSocket, and how to read its messages. */
export interface EventSocket {
  readonly app: ConsoleApp;
  readonly path: string;
  readonly options?: RequestOptions;
  /** Empty for a heartbeat. A message that makes it throw is passed over. */
  parse(message: Buffer): readonly EventUpdate[];
}

interface Stream {
  readonly key: string;
  readonly buffer: EventBuffer;
  readonly changes: Subject<{ before?: Fields; after: Fields }>;
  /** Completes once the first attempt to connect has ended, either way. */
  readonly attempted: Subject<never>;
  stop?: () => void;
  /** How many calls are waiting on it. */
  users: number;
  closing?: NodeJS.Timeout;
  lastFailure: string;
}

/**
 * Follows one WebSocket per console and path while its module is on. A module provides a subclass:
 * `@Injectable() class Feed extends EventFeed { constructor(consoles: Consoles) { super(consoles); } }`.
 */
export abstract class EventFeed implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly logger = new Logger(this.constructor.name);
  private readonly streams = new Map<string, Stream>();
  /** Unset it to open a socket only when a call first needs it. */
  protected readonly followsFromStart: boolean = true;
  /** Set it to close a socket soon after the last call has used it. Its events go with it. */
  protected readonly closesWhenIdle: boolean = false;
  private starting: NodeJS.Immediate | undefined;
  private stopped = false;
  /** A property, so that subclasses need not pass it on. */
  @Inject() private readonly shutdown!: Shutdown;

  constructor(private readonly consoles: Consoles) {}

  /** The socket to follow. Throws a `ToolError` if this controller has no credential for it. */
  protected abstract socketOf(controller: ControllerInfo): EventSocket;

  onApplicationBootstrap(): void {
    this.shutdown.begun.addEventListener('abort', () => this.onModuleDestroy());
    if (this.followsFromStart) this.starting = setImmediate(() => this.followAll()).unref();
  }

  onModuleDestroy(): void {
    this.stopped = true;
    clearImmediate(this.starting);
    for (const stream of this.streams.values()) {
      clearTimeout(stream.closing);
      stream.stop?.();
      stream.attempted.complete();
      stream.changes.complete();
    }
  }

  /** The buffered events that began at or after `since` (epoch milliseconds), latest first. */
  async recent(
    controller: string,
    since: number,
    filter: EventFilter,
  ): Promise<{ events: Fields[]; covered: Coverage }> {
    const stream = this.streamOf(controller);
    await this.firstOf(stream, stream.attempted.pipe(takeUntil(timer(CONNECT_WAIT_MS))));
    const events = stream.buffer.since(since, filter);
    return { events, covered: this.coverage(stream, since) };
  }

  /** The next event that comes to match `filter`, or null if the time runs out first. */
  async next(
    controller: string,
    filter: EventFilter,
    timeoutMs: number,
    signal: AbortSignal,
  ): Promise<{ event: Fields | null; covered: Coverage }> {
    const stream = this.streamOf(controller);
    const since = Date.now();
    const gone = signal.aborted ? of(null) : fromEvent(signal, 'abort');
    const match = await this.firstOf(
      stream,
      stream.changes.pipe(
        takeUntil(merge(timer(timeoutMs), gone)),
        first(({ before, after }) => filter(after) && !(before && filter(before)), null),
      ),
    );
    if (signal.aborted) throw new ToolError('unavailable', 'The caller stopped waiting.');
    return { event: match?.after ?? null, covered: this.coverage(stream, since) };
  }

  /** Keeps the stream open while a call waits for `source`. */
  private async firstOf<T>(stream: Stream, source: Observable<T>): Promise<T | undefined> {
    clearTimeout(stream.closing);
    stream.users++;
    try {
      return await firstValueFrom(source, { defaultValue: undefined });
    } finally {
      if (--stream.users === 0 && this.closesWhenIdle)
        stream.closing = setTimeout(() => this.close(stream), LINGER_MS).unref();
    }
  }

  private close(stream: Stream): void {
    stream.stop?.();
    this.streams.delete(stream.key);
  }

  /** The embedded simulator starts on first use, and opening its socket now would start it. */
  private followAll(): void {
    for (const name of this.consoles.names()) {
      try {
        const { simulated, viaCloud } = this.consoles.reader(name).controller;
        if (!simulated && !viaCloud) this.streamOf(name);
      } catch (error) {
        this.logger.debug(`Not following ${name}: ${messageOf(error)}`);
      }
    }
  }

  /** A time in which nobody listened is an error: "no events" would be a guess. */
  private coverage({ buffer, lastFailure }: Stream, since: number): Coverage {
    this.assertRunning();
    if (buffer.listenedAt(since)) return buffer.coverage(since, Date.now());
    throw new ConsoleError(`The console's event stream is not connected: ${lastFailure}`);
  }

  private assertRunning(): void {
    if (this.stopped) throw new ToolError('unavailable', 'The server is shutting down.');
  }

  private streamOf(name: string): Stream {
    this.assertRunning();
    const { controller } = this.consoles.reader(name);
    if (controller.viaCloud) throw notThroughCloud('socket');
    const socket = this.socketOf(controller);
    const key = `${controller.consoleId} ${socket.path}`;
    const stream = this.streams.get(key) ?? this.open(key, name, socket);
    this.streams.set(key, stream);
    return stream;
  }

  private open(key: string, name: string, socket: EventSocket): Stream {
    const stream: Stream = {
      key,
      users: 0,
      buffer: new EventBuffer(),
      changes: new Subject(),
      attempted: new Subject(),
      lastFailure: 'no answer yet',
    };
    const listener = {
      message: (data: Buffer): void => this.receive(stream, socket, data),
      connected: (): void => {
        stream.buffer.connected(Date.now());
        stream.attempted.complete();
      },
      disconnected: (reason: string, heardAt = Date.now()): void => {
        // A socket can be dead for a minute before a ping shows it.
        stream.buffer.disconnected(heardAt);
        stream.lastFailure = reason;
        stream.attempted.complete();
      },
    };
    stream.stop = this.consoles
      .reader(name)
      .follow(socket.app, socket.path, listener, socket.options);
    return stream;
  }

  private receive(stream: Stream, socket: EventSocket, data: Buffer): void {
    try {
      for (const update of socket.parse(data)) {
        const change = stream.buffer.merge(update);
        if (change) stream.changes.next(change);
      }
    } catch {
      // The parser's message could quote the event, and with it a secret.
      this.logger.debug(`Passed over an unreadable message of ${data.length} bytes.`);
    }
  }
}
