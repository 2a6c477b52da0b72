import { uniqBy } from 'es-toolkit/array';
import { describe, expect, it } from 'vitest';
import { useResetServer } from '../support/reset-server.js';
import { sampleReads } from '../support/sample-reads.js';
import { toolsOf, writesTo } from '../support/whole-catalogue.js';
import { argsOf, writeCases } from '../support/write-case.js';

const ODD_TEXTS = ['x/../strayed', 'x?strayed=1'];
const HOST_ARGS = ['controller', 'search', 'cursor'];
/** The text is taken, or it is refused as invalid, unknown, in conflict or unsupported. */
const ANSWERS = [200, 400, 404, 409, 422];

const fresh = useResetServer();

const isText = (schema) => schema?.type === 'string' && !schema.enum;

/** Each odd text in each argument of the tool that takes free text, or a list of it. */
async function oddArgsOf(server, tool: string) {
  const { properties = {} } = (await toolsOf(server)).find(
    ({ name }) => name === tool,
  )!.inputSchema;
  return Object.entries<any>(properties)
    .filter(([name, schema]) => !HOST_ARGS.includes(name) && isText(schema.items ?? schema))
    .flatMap(([name, { items }]) => ODD_TEXTS.map((text) => ({ [name]: items ? [text] : text })));
}

async function expectContained(server, tool: string, args: object, odd: object) {
  const label = `${tool} ${JSON.stringify(odd)}`;
  server.simulator.requests.length = 0;
  let reply = await server.call(tool, { ...args, ...odd });
  if (reply.body.preview === true) {
    reply = await server.call('confirm_destructive_action', { token: reply.body.token });
  }
  const strayed = server.simulator.requests.filter(
    ({ path, query }) => path.includes('/strayed') || new URLSearchParams(query).has('strayed'),
  );
  expect.soft(strayed, label).toEqual([]);
  expect.soft(ANSWERS, `${label}: ${JSON.stringify(reply.body)}`).toContain(reply.status);
}

// Each call is first seen to work without the odd text. One that fails anyway would prove nothing.
describe("no text argument adds to a request's path or query", () => {
  it('in a read', async () => {
    const server = await fresh();
    const samples = await sampleReads(await toolsOf(server), (...call) => server.run(...call));
    for (const [tool, args] of samples) {
      await server.run(tool, args);
      for (const odd of await oddArgsOf(server, tool)) {
        await expectContained(server, tool, args, odd);
      }
    }
  });

  it.for(uniqBy(writeCases, ({ tool }) => tool))('in $tool', async (each) => {
    const { tool, sites, profiles = [10] } = each;
    const profile = profiles.includes(10) ? undefined : profiles[0];
    const prepare = async () => {
      const server = await fresh({ simulator: { profile, sites } });
      return { server, args: { ...(await argsOf(server, each)), dry_run: false } };
    };
    let { server, args } = await prepare();
    await server.run(tool, { ...args, dry_run: true });
    let hasWritten = false;
    for (const odd of await oddArgsOf(server, tool)) {
      if (hasWritten) ({ server, args } = await prepare());
      await expectContained(server, tool, args, odd);
      hasWritten = writesTo(server).length > 0;
    }
  });
});
