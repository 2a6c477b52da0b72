import { randomUUID } from 'node:crypto';
import { Logger } from '@nestjs/common';
import type pg from 'pg';
import { messageOf } from '../../common/errors.js';
import { Broadcast, type BroadcastListener } from '../broadcast.js';
import { Session } from './connection.js';

const CHANNEL = 'mcp_unifi';
const RECONNECT_MS = 500;

/** LISTEN and NOTIFY. */
export class PostgresBroadcast extends Broadcast {
  private readonly logger = new Logger(PostgresBroadcast.name);
  private readonly sender = randomUUID();
  private readonly subscribers: { topic: string; listener: BroadcastListener }[] = [];
  private session?: Session;
  private closed = false;

  constructor(
    private readonly config: pg.ClientConfig,
    private readonly pool: pg.Pool,
  ) {
    super();
  }

  async publish(topic: string, message: string): Promise<void> {
    const payload = JSON.stringify({ sender: this.sender, topic, message });
    await this.pool.query('select pg_notify($1, $2)', [CHANNEL, payload]).catch((error) => {
      this.logger.warn(`Other replicas were not told about '${topic}': ${messageOf(error)}`);
    });
  }

  subscribe(topic: string, listener: BroadcastListener): void {
    this.subscribers.push({ topic, listener });
  }

  async listen(): Promise<void> {
    const session = await Session.open(this.config);
    session.client.on('notification', ({ payload = '' }) => this.receive(payload));
    try {
      await session.client.query(`listen ${CHANNEL}`);
    } catch (error) {
      await session.close();
      throw error;
    }
    if (this.closed) return session.close();
    this.session = session;
    session.watch();
    session.lost.addEventListener('abort', () => {
      if (this.closed) return;
      this.logger.warn(`${messageOf(session.lost.reason)}; reconnecting`);
      this.reportGap();
      this.reconnect();
    });
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.session?.close();
  }

  private reconnect(): void {
    setTimeout(() => {
      if (this.closed) return;
      this.listen().then(
        () => {
          this.logger.log('The database is back');
          this.reportGap();
        },
        () => this.reconnect(),
      );
    }, RECONNECT_MS).unref();
  }

  private reportGap(): void {
    for (const { listener } of this.subscribers) listener(undefined);
  }

  private receive(payload: string): void {
    try {
      const { sender, topic, message } = JSON.parse(payload) as Record<string, string>;
      if (sender === this.sender) return;
      for (const subscriber of this.subscribers) {
        if (subscriber.topic === topic) subscriber.listener(message);
      }
    } catch (error) {
      this.logger.warn(`A message from another replica was not handled: ${messageOf(error)}`);
    }
  }
}
