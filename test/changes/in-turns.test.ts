import { expect, it } from 'vitest';
import { inTurns } from '../../src/common/async/in-turns.js';
import { atOnce, mapPausing } from '../../src/common/async/pausable.js';
import { sideBySide } from '../../src/common/async/side-by-side.js';

it('lets other work run between the parts of a long job, with the same result', async () => {
  const seen: unknown[] = [];
  const job = () =>
    mapPausing([1, 2], (part) => {
      setImmediate(() => seen.push('other'));
      // Longer than a turn.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 12);
      return seen.push(part) && part * 2;
    });
  expect(await inTurns(job())).toEqual([2, 4]);
  expect(seen).toEqual([1, 'other', 2, 'other']);
  expect(atOnce(job())).toEqual([2, 4]);
});

it('throws the failure that comes first in the list, not the first to happen', async () => {
  const late = new Promise((_, reject) => setImmediate(() => reject(new Error('first'))));
  await expect(sideBySide([late, Promise.reject(new Error('second'))])).rejects.toThrow('first');
});
