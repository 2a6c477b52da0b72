import { expect, it, onTestFinished, vi } from 'vitest';
import { printChanges } from '../../src/cli/changes/print-change.js';

it('prints what each waiting change opens, as plain text', () => {
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  const access = {
    opens: ['The internet can reach \u001b[2JNAS.'],
    closes: [],
    left_out: { opens: 2 },
  };
  printChanges([{ change_id: 'c1', impact: { access } }], {}, ['change_id']);
  expect(write.mock.calls.map(([text]) => text).join('')).toBe(
    'CHANGE_ID\nc1\n\nOpens (c1):\n  The internet can reach \\u001b[2JNAS.\n  And 2 more.\n',
  );
});
