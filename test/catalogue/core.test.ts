import { describe, expect, it } from 'vitest';
import { DiscoveryService } from '@nestjs/core';
import { EverydayToolsMetadata } from '../../src/tools/catalogue/everyday-tools.js';
import { Catalogue } from '../../src/tools/catalogue/catalogue.js';
import { CoreListing } from '../../src/tools/scope/core-listing.js';
import { postMcp, rpc } from '../mcp/clients.js';
import { connect, CONNECTIONS } from '../mcp/connections.js';
import { useResetServer } from '../support/reset-server.js';

const resetServer = useResetServer();
const start = () =>
  resetServer({ tokens: { cameras: 'protect.read' }, env: { MCP_UNIFI_TOOL_LISTING: 'core' } });
const REACH_THE_REST = ['search_tools', 'describe_tool', 'call_read_tool', 'call_tool'];

async function listing(server, options = {}) {
  const { text, body } = await postMcp(server, rpc('tools/list'), options);
  return { bytes: Buffer.byteLength(text), names: body.result.tools.map(({ name }) => name) };
}

function declaredIn({ app }) {
  const discovery = app.get(DiscoveryService);
  return discovery
    .getProviders({ metadataKey: EverydayToolsMetadata.KEY })
    .flatMap((provider) => discovery.getMetadataByDecorator(EverydayToolsMetadata, provider));
}

describe('the core listing', () => {
  it('holds every everyday tool in 40 tools and 28 KB', async () => {
    const server = await start();
    const { names, bytes } = await listing(server, { query: '?listing=core' });
    const everyday = declaredIn(server);
    expect(names.toSorted()).toEqual([...everyday, ...REACH_THE_REST].toSorted());
    expect(names.length).toBeLessThanOrEqual(40);
    expect(bytes).toBeLessThanOrEqual(28_000);
  });

  it('is what the setting gives stdio and a plain URL, unless the URL says otherwise', async () => {
    const server = await start();
    const { names } = await listing(server, { query: '?listing=core' });
    const { client } = await connect(server, CONNECTIONS[0]!);
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(names);
    expect((await listing(server)).names).toEqual(names);
    const full = (await listing(server, { query: '?listing=full' })).names;
    expect(full).toContain('delete_wlan');
    expect(full.filter((name) => [...REACH_THE_REST, 'get_prompt'].includes(name))).toEqual([]);
  });

  it.each(['core', 'compact'])(
    'gives %s pages of at most 12 KB, whatever the limit',
    async (name) => {
      const server = await start();
      const args = { name: 'list_clients', arguments: { fields: ['*'], limit: 500 } };
      const full = await connect(server, CONNECTIONS[1]!, { query: '?listing=full' });
      const whole = await full.call(args.name, args.arguments);
      const { call } = await connect(server, CONNECTIONS[1]!, { query: `?listing=${name}` });
      const pages: any[] = [];
      do {
        const paged = { ...args.arguments, cursor: pages.at(-1)?.next_cursor };
        pages.push(
          await (name === 'core'
            ? call(args.name, paged)
            : call('call_read_tool', { ...args, arguments: paged })),
        );
        expect(Buffer.byteLength(JSON.stringify(pages.at(-1)))).toBeLessThanOrEqual(12_000);
      } while (pages.at(-1).next_cursor);
      expect(pages.length).toBeGreaterThan(1);
      expect(pages.flatMap(({ result }) => result)).toHaveLength(whole.length);
    },
  );

  it("shows only the caller's scope", async () => {
    const { names } = await listing(await start(), { as: 'cameras' });
    expect(names).toEqual(expect.arrayContaining(['list_cameras', 'search_tools']));
    expect(names.join(' ')).not.toMatch(/client|door|call_tool|undo/);
  });

  it("keeps to its limits, and keeps the host's tools, when modules declare too many", async () => {
    const { tools } = (await start()).app.get(Catalogue);
    const all = tools.map(({ name }) => name);
    const core = new CoreListing({
      getProviders: () => [{}],
      getMetadataByDecorator: () => all,
    } as any);
    core.onModuleInit();
    const names = core.select(tools).map(({ name }) => name);
    expect(names).toHaveLength(40);
    expect(names).toEqual(expect.arrayContaining(REACH_THE_REST));
  });
});
