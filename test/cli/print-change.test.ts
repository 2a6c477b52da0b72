import { expect, it, onTestFinished, vi } from 'vitest';
import { printChange, printChanges } from '../../src/cli/changes/print-change.js';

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

it('says once that a port is open to the internet', () => {
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  const opens = ['The internet can reach 10.0.0.5 on TCP 22, through outside port 2222.'];
  const warnings = ['Anyone on the internet can reach 10.0.0.5 on port 2222.'];
  printChanges([{ change_id: 'c1', impact: { access: { opens }, warnings } }], {}, ['change_id']);
  printChange({ change_id: 'c1', impact: { access: { opens } }, warnings }, {});
  const printed = write.mock.calls.map(([text]) => text).join('');
  expect(printed.match(/\w+ internet can reach|warnings/gi)).toEqual(
    Array(2).fill('The internet can reach'),
  );
});

it('prints the warnings of each waiting change, and that it cannot be undone', () => {
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  const impact = { cuts_off_server: 'It is on that port.', warnings: ['It is an uplink.'] };
  const steps = [{ irreversible: 'It restarts.' }, { irreversible: 'It restarts.' }];
  printChanges([{ change_id: 'c1', impact, steps }], {}, ['change_id']);
  expect(write.mock.calls.slice(-4).map(([text]) => text)).toEqual([
    'Warnings (c1):\n',
    '  It cuts this server off from the console. It is on that port.\n',
    '  It is an uplink.\n',
    '  It cannot be undone. It restarts.\n',
  ]);
});
