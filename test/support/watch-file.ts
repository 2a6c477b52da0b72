import { closeSync, fstatSync, openSync, readSync, statSync } from 'node:fs';

/** Gives a function that reads what has been added to a file since now. */
export function watchFile(path: string): () => Buffer {
  const from = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  return () => {
    const file = openSync(path, 'r');
    try {
      const bytes = Buffer.allocUnsafe(fstatSync(file).size - from);
      return bytes.subarray(0, readSync(file, bytes, { position: from }));
    } finally {
      closeSync(file);
    }
  };
}
