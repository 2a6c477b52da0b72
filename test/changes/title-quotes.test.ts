import { expect, it } from 'vitest';
import { withCurlyQuotes } from '../../src/common/text/name-text.js';

it.each([
  ["Create policy 'A' ahead of 'B c'", 'Create policy “A” ahead of “B c”'],
  ["Block 'Maya's iPad'; Hide “Guest”", "Block “Maya's iPad”; Hide “Guest”"],
  ["Hide “The 'old' one”", "Hide “The 'old' one”"],
  ["Change the site's name and the gateway's", "Change the site's name and the gateway's"],
])('gives the title %s one style of quotes', (summary, title) => {
  expect(withCurlyQuotes(summary)).toBe(title);
});
