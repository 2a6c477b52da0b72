import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { readLoggedCalls } from '../../src/audit/logged-calls.js';

it("leaves the operator page's lists of changes out of a replay", async () => {
  const folder = await mkdtemp(join(tmpdir(), 'logged-calls-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const log = join(folder, 'calls.jsonl');
  const tools = ['browse_changes', 'list_approvals', 'list_clients'];
  await writeFile(log, tools.map((tool) => `${JSON.stringify({ tool, args: {} })}\n`).join(''));

  const replayed = (await readLoggedCalls(log)).filter(({ obstacle }) => !obstacle);

  expect(replayed.map(({ tool }) => tool)).toEqual(['list_clients']);
});
