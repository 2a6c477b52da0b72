import { readFileSync } from 'node:fs';
import { escapeRegExp, mapValues } from 'es-toolkit';
import { marked } from 'marked';
import { expect, it } from 'vitest';
import { useServer } from './support/server.js';

const server = useServer({
  simulator: { troubled: true, clients: 300, sites: 3 },
  env: { UNIFI_SITE: '*', MCP_UNIFI_DEFAULT_CONTROLLER: 'default/default' },
});

const examples = readFileSync('docs/examples.md', 'utf8')
  .split(/^## /m)
  .slice(1)
  .map((section) => {
    const blocks: any[] = marked.lexer(section).filter(({ type }) => type === 'code');
    const [call, reply] = blocks.map(({ text }) => JSON.parse(text));
    return { request: section.split('\n')[0], call, reply };
  });

const listWith = (items: unknown[]) => expect.arrayContaining(items);
const objectWith = (fields: object) => expect.objectContaining(fields);

/** A shown list or object is part of the real one, but an empty list is empty. */
function matcherOf(shown: any): unknown {
  if (Array.isArray(shown)) return shown.length > 0 ? listWith(shown.map(matcherOf)) : [];
  if (typeof shown === 'object') return objectWith(mapValues(shown, matcherOf));
  if (typeof shown !== 'string') return shown;
  return expect.stringMatching(`^${shown.split('…').map(escapeRegExp).join('.+')}$`);
}

it.each(examples)('docs/examples.md shows the real reply to: $request', async ({ call, reply }) => {
  const { body } = await server.call(call.tool, call.arguments);
  expect(body).toEqual(matcherOf(reply));
});
