import type { Readable, Writable } from 'node:stream';
import { Logger } from '@nestjs/common';
import { LOCAL_OPERATOR } from '../auth/local-operator.js';
import { messageOf } from '../common/errors.js';
import { MAX_CONCURRENT_REQUESTS, MESSAGE_TOO_LARGE, TOO_MANY_REQUESTS } from '../http/limits.js';
import { parseMessage } from '../http/parse-message.js';
import { PendingWork, settled } from '../http/pending-work.js';
import { answerBatch, objectionToBatch } from './batch.js';
import { Cancellations, type Running } from './cancellations.js';
import * as rpc from './json-rpc.js';
import { isPlainToolRequest, mend, negotiated } from './plain-request.js';
import * as protocol from './protocol.js';
import { readLines } from './read-lines.js';
import type { Relay } from './sdk-stdio.js';
import type { McpClient, ToolMethods } from './tool-methods.js';

const SENDER = 'stdio';

/** MCP over a pair of streams, for the local operator. The SDK loads when a message needs it. */
export class StdioConnection {
  private readonly logger = new Logger(StdioConnection.name);
  private readonly pending = new PendingWork();
  private readonly cancellations = new Cancellations();
  private revision = protocol.ASSUMED_REVISION;
  private sdk?: Promise<Relay>;

  constructor(
    private readonly methods: ToolMethods,
    private readonly input: Readable,
    private readonly output: Writable,
  ) {}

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
    await settled(this.pending);
  }

  private read(line: Buffer | undefined): void {
    if (line === undefined) return this.send(rpc.errorResponse(rpc.PARSE_ERROR, MESSAGE_TOO_LARGE));
    let parsed: unknown;
    try {
      parsed = parseMessage(line);
    } catch (error) {
      return this.send(rpc.errorResponse(rpc.PARSE_ERROR, messageOf(error)));
    }
    if (parsed === undefined) return;
    const message = rpc.asRpcMessage(parsed);
    this.pending.track(this.receive(parsed, message)).catch((error: unknown) => {
      this.logger.error(error);
      this.send(rpc.errorResponse(rpc.INTERNAL_ERROR, 'The server failed.', message?.id));
    });
  }

  private async receive(parsed: unknown, message: rpc.RpcMessage | undefined): Promise<void> {
    if (Array.isArray(parsed)) return this.answerAll(parsed);
    if (message?.id !== undefined) {
      mend(message);
      const revision = [this.revision, protocol.MODERN_REVISION].find((candidate) =>
        isPlainToolRequest(message, candidate),
      );
      if (revision !== undefined) return this.answer(message.id, message, revision);
      if (this.greet(message)) return;
    }
    const cancelled = rpc.cancelledBy(message);
    if (cancelled !== undefined) this.cancellations.cancel(SENDER, cancelled);
    // A notification needs no answer, so it is no reason to load the SDK.
    if (message !== undefined && message.id === undefined && this.sdk === undefined) return;
    this.sdk ??= import('./sdk-stdio.js').then(({ connectSdk }) =>
      connectSdk(
        this.methods,
        () => this.client(this.revision),
        (reply) => this.send(reply),
      ),
    );
    (await this.sdk)(parsed);
  }

  /** Answers an everyday handshake, which every start waits for, without loading the SDK. */
  private greet(message: rpc.RpcMessage): boolean {
    const revision = negotiated(message);
    if (revision === undefined) return false;
    this.revision = revision;
    const { SERVER_INFO: serverInfo, SERVER_OPTIONS } = protocol;
    const result = { protocolVersion: revision, serverInfo, ...SERVER_OPTIONS };
    this.send({ jsonrpc: '2.0', result, id: message.id });
    return true;
  }

  private async answer(
    id: protocol.RequestId,
    message: rpc.RpcMessage,
    revision: string,
  ): Promise<void> {
    if (this.pending.size >= MAX_CONCURRENT_REQUESTS) {
      return this.send(rpc.errorResponse(rpc.INTERNAL_ERROR, TOO_MANY_REQUESTS, id));
    }
    const request: Running = { sender: SENDER, id, abort: new AbortController() };
    const head = await this.cancellations.during(
      request,
      this.methods.answer(this.client(revision), message, request.abort),
    );
    if (request.cancelled) return;
    this.output.cork();
    this.output.write(head);
    this.output.write(`${rpc.responseTail(id)}\n`);
    this.output.uncork();
  }

  private async answerAll(batch: unknown[]): Promise<void> {
    const objection = objectionToBatch(batch, this.revision);
    if (objection !== undefined)
      return this.send(rpc.errorResponse(rpc.INVALID_REQUEST, objection));
    if (this.pending.size + batch.length > MAX_CONCURRENT_REQUESTS) {
      return this.send(rpc.errorResponse(rpc.INTERNAL_ERROR, TOO_MANY_REQUESTS));
    }
    const { methods, cancellations } = this;
    const source = { methods, cancellations, client: this.client(this.revision), sender: SENDER };
    // The line itself is counted already.
    const responses = await this.pending.track(answerBatch(batch, source), batch.length - 1);
    if (responses) this.output.write(Buffer.concat([responses, Buffer.from('\n')]));
  }

  private client(revision: string): McpClient {
    return { caller: LOCAL_OPERATOR, revision };
  }

  private send(message: unknown): void {
    this.output.write(`${JSON.stringify(message)}\n`);
  }
}
