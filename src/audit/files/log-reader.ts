import { fstatSync, type Stats } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { lockFile, unlockFile } from '../../store/file-locks.js';
import { lastLine, wholeLines } from './lines.js';

/** Small enough that the work on one chunk does not hold up calls. */
const CHUNK_BYTES = 128 * 1024;
const LOCK_WAIT_MS = 1_000;

/** A log as it stood when it was opened, between two writes. It may also be a pipe. */
export class LogReader {
  private constructor(
    private readonly file: FileHandle,
    readonly stats: Stats,
  ) {}

  static async open(path: string): Promise<LogReader> {
    const file = await open(path);
    // Pipes and some network file systems have no locks, and then no writer of ours either.
    const locked = await lockFile(file.fd, Date.now() + LOCK_WAIT_MS, true).catch(() => false);
    const stats = fstatSync(file.fd);
    if (locked) unlockFile(file.fd);
    return new LogReader(file, stats);
  }

  /** Blocks of whole lines. */
  blocks(start = 0, end = this.stats.size): AsyncGenerator<Buffer> {
    return wholeLines(this.chunks(start, end));
  }

  lineBefore(offset: number): string {
    return lastLine(this.file.fd, offset).text;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.file.close();
  }

  private async *chunks(start: number, end: number): AsyncGenerator<Buffer> {
    const seekable = this.stats.isFile();
    for (let position = start; !seekable || position < end;) {
      const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
      const length = seekable ? Math.min(CHUNK_BYTES, end - position) : CHUNK_BYTES;
      const { bytesRead } = await this.file.read(buffer, 0, length, seekable ? position : null);
      if (bytesRead === 0) return;
      const chunk = buffer.subarray(0, bytesRead);
      if (position === 0 && /^(fffe|feff)/.test(chunk.toString('hex', 0, 2))) {
        throw new Error('it was saved as UTF-16; an audit log is UTF-8');
      }
      position += bytesRead;
      yield chunk;
    }
  }
}
