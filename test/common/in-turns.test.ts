import { expect, it } from 'vitest';
import { flatMapInTurns } from '../../src/common/async/in-turns.js';

it('lets waiting work run between the items, and keeps their order', async () => {
  const events: unknown[] = [];
  setImmediate(() => events.push('other'));
  const results = await flatMapInTurns(['a', 'b'], (item, place) => {
    events.push(item);
    return [item, place];
  });
  expect(events).toEqual(['a', 'other', 'b']);
  expect(results).toEqual(['a', 0, 'b', 1]);
});
