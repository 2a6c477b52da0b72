import { readFileSync } from 'node:fs';
import { marked } from 'marked';
import { expect, it } from 'vitest';
import { callAsPerson } from './support/for-person.js';
import { useServer } from './support/server.js';

const server = useServer({ env: { MCP_UNIFI_APPROVAL_WHEN: 'opens-to-internet' } });

it("the README's exchange shows what an approver really reads", async () => {
  const blocks: any[] = marked
    .lexer(readFileSync('README.md', 'utf8'))
    .filter(({ type }) => type === 'code');
  const call = JSON.parse(blocks[0].text);
  const [, step, opens, ends] = /Steps: +(.+)\nOpens: +(.+)\nEnds: +(.+) after/.exec(
    blocks[1].text,
  )!;

  expect(await callAsPerson(server, call.tool, call.arguments)).toMatchObject({
    status: 'pending_approval',
    steps: [{ sentence: step }],
    impact: { access: { opens: [expect.stringContaining(opens!)] } },
    undo_after: ends,
  });
});
