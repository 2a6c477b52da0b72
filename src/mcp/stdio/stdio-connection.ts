import type { Readable, Writable } from 'node:stream';
import { Logger } from '@nestjs/common';
import { LOCAL_OPERATOR } from '../../auth/local-operator.js';
import { messageOf } from '../../common/errors.js';
import {
  MAX_CONCURRENT_REQUESTS,
  MESSAGE_TOO_LARGE,
  TOO_MANY_REQUESTS,
} from '../../http/limits.js';
import { parseMessage } from '../../http/parse-message.js';
import { PendingWork, settled } from '../../http/pending-work.js';
import * as rpc from '../json-rpc.js';
import type { McpFactory } from '../mcp-factory.js';
import { ASSUMED_REVISION } from '../protocol.js';
import { readLines } from './read-lines.js';
import type { McpSession } from '../session.js';
import { StdioChannel } from './stdio-channel.js';

/** MCP over a pair of streams, for the local operator. */
export class StdioConnection {
  private readonly logger = new Logger(StdioConnection.name);
  private readonly pending = new PendingWork();
  private readonly channel = new StdioChannel((line) => this.output.write(`${line}\n`));
  private readonly session: McpSession;

  constructor(
    factory: McpFactory,
    private readonly input: Readable,
    private readonly output: Writable,
  ) {
    const client = { caller: LOCAL_OPERATOR, revision: ASSUMED_REVISION, channel: this.channel };
    this.session = factory.open(client, 'stdio');
  }

  /** Serves until the client closes either stream. */
  serve(): Promise<void> {
    readLines(this.input, (line) => this.read(line));
    return new Promise((resolve) => {
      this.input.on('end', resolve).on('error', () => resolve());
      this.output.on('error', () => resolve());
    });
  }

  /** Stops reading, and answers the requests in flight. */
  async close(): Promise<void> {
    this.input.destroy();
    this.channel.close();
    await settled(this.pending);
  }

  private read(line: Buffer | undefined): void {
    if (line === undefined) return this.fail(rpc.PARSE_ERROR, MESSAGE_TOO_LARGE);
    let body: unknown;
    try {
      body = parseMessage(line);
    } catch (error) {
      return this.fail(rpc.PARSE_ERROR, messageOf(error));
    }
    if (body === undefined) return;
    if (rpc.isResponse(body)) return this.channel.receive(body);
    const size = this.session.sizeOf(body);
    // A notification always passes: it may be the cancellation that makes room.
    const wantsAnswer = Array.isArray(body) || rpc.idIn(body) !== undefined;
    if (wantsAnswer && this.pending.size + size > MAX_CONCURRENT_REQUESTS) {
      return this.fail(rpc.INTERNAL_ERROR, TOO_MANY_REQUESTS, body);
    }
    void this.pending.track(this.answer(body), size);
  }

  private async answer(body: unknown): Promise<void> {
    try {
      this.send(await this.session.answer(body, new AbortController()));
    } catch (error) {
      this.logger.error(error);
      this.fail(rpc.INTERNAL_ERROR, 'The server failed.', body);
    }
  }

  private fail(code: number, message: string, body?: unknown): void {
    this.send(rpc.errorAnswer(code, message, rpc.idIn(body)));
  }

  private send(answer: rpc.Answer): void {
    if (!rpc.isDue(answer)) return;
    // Answers that are ready together leave in one system call.
    this.output.cork();
    process.nextTick(() => this.output.uncork());
    for (const part of answer.parts) this.output.write(part);
    this.output.write('\n');
  }
}
