import { expect, it } from 'vitest';
import { quoteFinder } from '../../src/audit/entry/quote-finder.js';

it('finds what a text may quote among many secrets, longest first', () => {
  const others = Array.from({ length: 500 }, (_, n) => `other-secret-${n}`);
  const find = quoteFinder([...others, '4711', 'eight-ch', 'a "quoted" one']);
  expect(find('eight-ch, "a \\"quoted\\" one" and other-secret-77')).toEqual([
    'a \\"quoted\\" one',
    'other-secret-77',
    'other-secret-7',
    'eight-ch',
    '4711',
  ]);
});
