import { closeSync, fstatSync, openSync } from 'node:fs';
import { parseEntry, timeOf } from '../entry/audit-entry.js';
import { type Link, startOf } from '../entry/chain.js';
import { lastLine } from '../files/lines.js';

/** How a log file ends. */
export interface Tail {
  /** Undefined if the file holds nothing. */
  readonly link?: Link;
  readonly time?: string;
  readonly terminated: boolean;
}

export function readTail(fd: number, size: number): Tail {
  const { text, terminated } = lastLine(fd, size);
  if (text === '') return { terminated };
  const entry = parseEntry(text);
  if (entry === undefined) return { link: startOf('after_unreadable'), terminated };
  const link = typeof entry.hash === 'string' ? { hash: entry.hash } : startOf('after_unchained');
  return { link, time: timeOf(entry), terminated };
}

export function readTailOf(path: string): Tail {
  const fd = openSync(path, 'r');
  try {
    return readTail(fd, fstatSync(fd).size);
  } finally {
    closeSync(fd);
  }
}
