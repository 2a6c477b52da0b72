import type { Server } from 'node:https';
import { WebSocketServer } from 'ws';
import { SYNC_EVERY_MS } from '../src/simulator/network/frames.js';

const STEP_MS = 5;

/** Plays a site's socket, from frames that were made beforehand. */
export class FramePlayer implements Disposable {
  /** One round of frames, which is spread over each second. The first holds clients. */
  frames: readonly Buffer[] = [];
  /** Unset, only the first is sent, so that a server that waits its turn takes no CPU from others. */
  isBusy = false;
  private readonly sockets: WebSocketServer;
  private readonly timer = setInterval(() => this.sendDue(), STEP_MS);
  private sentUntil = performance.now();

  constructor(server: Server) {
    this.sockets = new WebSocketServer({ server });
  }

  [Symbol.dispose](): void {
    clearInterval(this.timer);
    for (const socket of this.sockets.clients) socket.terminate();
  }

  private sendDue(): void {
    const frames = this.isBusy ? this.frames : this.frames.slice(0, 1);
    const dueBy = (time: number): number => Math.floor((time * frames.length) / SYNC_EVERY_MS);
    const now = performance.now();
    for (let next = dueBy(this.sentUntil); next < dueBy(now); next++) {
      for (const socket of this.sockets.clients)
        socket.send(frames[next % frames.length]!, { binary: false });
    }
    this.sentUntil = now;
  }
}
