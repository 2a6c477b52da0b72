import { readSync } from 'node:fs';

/** Well above the largest entry that the server writes. */
const MAX_LINE_BYTES = 128 * 2 ** 20;
const NEWLINE = 0x0a;

/** Regroups chunks so that each ends with a line; the last may lack its newline. */
export async function* wholeLines(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let pending: Buffer[] = [];
  let pendingBytes = 0;
  for await (const chunk of chunks) {
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    if (end > 0) {
      yield Buffer.concat([...pending, chunk.subarray(0, end)]);
      [pending, pendingBytes] = [[], 0];
    }
    pending.push(chunk.subarray(end));
    pendingBytes += chunk.length - end;
    if (pendingBytes > MAX_LINE_BYTES) throw lineTooLong();
  }
  if (pendingBytes > 0) yield Buffer.concat(pending);
}

export function linesIn(block: Buffer): string[] {
  const lines = block.toString().split('\n');
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

export function endsWithNewline(block: Buffer): boolean {
  return block.at(-1) === NEWLINE;
}

/** The last line that is not blank among the first `end` bytes, and whether they end a line. */
export function lastLine(fd: number, end: number): { text: string; terminated: boolean } {
  for (let size = 4096; size <= MAX_LINE_BYTES; size *= 2) {
    const start = Math.max(0, end - size);
    const buffer = Buffer.allocUnsafe(end - start);
    const block = buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, start));
    const text = block.toString().trimEnd();
    const lineStart = text.lastIndexOf('\n') + 1;
    if (lineStart > 0 || start === 0) {
      return { text: text.slice(lineStart), terminated: end === 0 || endsWithNewline(block) };
    }
  }
  throw lineTooLong();
}

function lineTooLong(): Error {
  return new Error(`a line is longer than ${MAX_LINE_BYTES / 2 ** 20} MiB`);
}
