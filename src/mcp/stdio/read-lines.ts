import type { Readable } from 'node:stream';
import { MAX_MESSAGE_BYTES } from '../../http/limits.js';

const NEWLINE = 0x0a;

/**
 * Reports each line, or undefined for one over the limit, whose bytes are not kept.
 * `readline` has no limit, and also breaks lines at U+2028, which JSON allows in a string.
 */
export function readLines(input: Readable, onLine: (line: Buffer | undefined) => void): void {
  let parts: Buffer[] = [];
  let length = 0;
  const add = (part: Buffer): void => {
    length += part.length;
    if (length <= MAX_MESSAGE_BYTES) parts.push(part);
  };
  const finish = (): void => {
    const line = length <= MAX_MESSAGE_BYTES ? Buffer.concat(parts) : undefined;
    parts = [];
    length = 0;
    onLine(line);
  };
  input.on('data', (chunk: Buffer) => {
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
      add(chunk.subarray(start, end));
      finish();
    }
    if (start < chunk.length) add(chunk.subarray(start));
  });
  input.on('end', () => length > 0 && finish());
}
