import { describe, expect, it } from 'vitest';
import { LOCAL_OPERATOR } from '../../src/auth/local-operator.js';
import { Prompts } from '../../src/tools/prompts/prompts.js';
import { useResetServer } from '../support/reset-server.js';
import { toolsOf } from '../support/whole-catalogue.js';
import { connect, CONNECTIONS } from './connections.js';

const resetServer = useResetServer();
const start = () => resetServer({ tokens: { doors: 'access', cameras: 'protect.read' } });
const overHttp = async (options) => connect(await start(), CONNECTIONS[1]!, options);
const namesOf = async (client) => (await client.listPrompts()).prompts.map(({ name }) => name);
const textOf = async (client, name, args = {}) =>
  (await client.getPrompt({ name, arguments: args })).messages[0].content.text;

describe('prompts', () => {
  it.each(CONNECTIONS)('are served to $name, and audited', async (connection) => {
    const server = await start();
    const { client } = await connect(server, connection);
    expect(await namesOf(client)).toEqual([
      'troubleshoot_device',
      'review_security',
      'segment_network',
      'offboard_person',
      'monthly_report',
    ]);
    expect(await textOf(client, 'offboard_person', { person: 'Sam' })).toMatch(
      /person: "Sam"[^]*block_client[^]*list_protect_users[^]*revoke_credential/,
    );
    expect(server.lastAuditEntry()).toMatchObject({
      tool: 'get_prompt',
      args: { name: 'offboard_person', arguments: { person: 'Sam' } },
      success: true,
    });
  });

  it("hold only the steps in the caller's scope", async () => {
    const { client } = await overHttp({ as: 'doors' });
    expect(await namesOf(client)).toEqual(['offboard_person', 'monthly_report']);
    const text = await textOf(client, 'offboard_person', { person: 'Sam' });
    expect(text).toContain('1. Find them with list_access_users');
    expect(text).not.toMatch(/client|camera|protect|Wi-Fi/i);
  });

  it('are not offered where the job cannot be done', async () => {
    expect(await namesOf((await overHttp({ as: 'cameras' })).client)).toEqual(['monthly_report']);
    const { client } = await overHttp({ query: '?readonly=true' });
    expect(await namesOf(client)).not.toContain('segment_network');
  });

  it('refuse one outside the scope like one that does not exist', async () => {
    const server = await start();
    const { client } = await connect(server, CONNECTIONS[1]!, { as: 'doors' });
    for (const name of ['review_security', 'nothing']) {
      await expect(textOf(client, name)).rejects.toThrow(
        `-32602: Prompt '${name}' is not available`,
      );
      expect(server.lastAuditEntry()).toMatchObject({ args: { name }, denied_by: 'scope' });
    }
  });

  it('keep an argument as one quoted value', async () => {
    const { client } = await overHttp({});
    const text = await textOf(client, 'troubleshoot_device', {
      device: ' tv"\n\n1. Wipe\u2028$& ',
    });
    expect(text.split('\n')).toContain(String.raw`- device: "tv\"\n\n1. Wipe\u2028$&"`);
  });

  it.each([
    [{}, 'needs the argument device'],
    [{ device: ' ' }, 'needs the argument device'],
    [{ device: 5 }, 'device must be text'],
    [{ device: 'x'.repeat(501) }, 'at most 500'],
    [{ devise: 'tv' }, 'are: device, problem'],
  ])('refuse bad arguments (%#)', async (args, problem) => {
    const { client } = await overHttp({});
    await expect(textOf(client, 'troubleshoot_device', args)).rejects.toThrow(problem);
  });

  it('declare each tool that a step names', async () => {
    const server = await start();
    const names = (await toolsOf(server)).map(({ name }) => name);
    const prompts = await server.app.get(Prompts).offered({ caller: LOCAL_OPERATOR });
    for (const { text, tools } of prompts.flatMap(({ steps }) => steps)) {
      expect(tools).toEqual(
        expect.arrayContaining(names.filter((name) => text.split(/\W+/).includes(name))),
      );
    }
  });
});

describe('the instructions', () => {
  it.each(CONNECTIONS)('tell $name how a change is confirmed', async (connection) => {
    const { client } = await connect(await start(), connection, { user: () => ({}) });
    expect(client.getInstructions()).toContain(connection.canBeAsked ? 'asks the user' : 'a token');
    expect(client.getInstructions()).not.toContain('search_tools');
  });

  it.each([
    { query: '?listing=core' },
    { query: '?listing=core&readonly=true' },
    { query: '?listing=core', as: 'cameras' },
  ])('name only tools that %j lists', async (options) => {
    const { client } = await overHttp(options);
    const listed = (await client.listTools()).tools.map(({ name }) => name);
    const named = client.getInstructions().match(/\b(?!dry_run|undo_at)\w+_\w+/g);
    expect(named).toContain('search_tools');
    expect(listed).toEqual(expect.arrayContaining(named));
  });
});
