import { describe, expect, it, onTestFinished } from 'vitest';
import { startWholeServer, toolsOf, writesTo } from '../support/whole-catalogue.js';
import type { WriteCase } from '../support/write-case.js';

const files = (import.meta as any).glob('../*/write-cases/*.ts', {
  eager: true,
  import: 'default',
});
const cases = Object.entries<WriteCase[]>(files).flatMap(([path, list]) =>
  list.map((each) => ({
    ...each,
    label: [each.tool, each.title].filter(Boolean).join(': '),
    isNetwork: path.includes('/network/'),
  })),
);

async function start(profile, sites?) {
  const server = await startWholeServer({ simulator: { profile, sites } });
  onTestFinished(() => server.close());
  return server;
}

const argsOf = (server, { args }: WriteCase) =>
  typeof args === 'function' ? args((tool, given) => server.run(tool, given)) : args;

it('has a case for every writing tool', async () => {
  const writing = (await toolsOf(await start(10))).filter(
    ({ module, effect }) => module && effect !== 'read',
  );
  expect(
    writing.map(({ name }) => name).filter((name) => !cases.some(({ tool }) => tool === name)),
  ).toEqual([]);
});

describe.each([9, 10, 11] as const)('on Network %i', (profile) => {
  // A profile changes only the Network application.
  const relevant = cases.filter(({ isNetwork }) => isNetwork || profile === 10);
  const works = ({ profiles }: WriteCase) => profiles?.includes(profile) ?? true;

  it.for(relevant.filter(works).map((each) => [each.label, each] as const))(
    '%s previews, applies and undoes',
    async ([, each]) => {
      const server = await start(profile, each.sites);
      const args = await argsOf(server, each);
      const before = server.simulator.snapshot();
      const writes = writesTo(server).length;

      const preview = await server.run(each.tool, { ...args, dry_run: true });
      expect(preview).toMatchObject({
        dry_run: true,
        controller: 'default',
        summary: expect.any(String),
      });
      expect(writesTo(server)).toHaveLength(writes);

      const { change_id } = await server.run(each.tool, { ...args, dry_run: false });
      expect(writesTo(server).length).toBeGreaterThan(writes);
      expect((await server.auditEntries()).at(-1)).toMatchObject({ success: true, change_id });
      if (!preview.undoable) return;

      expect(server.simulator.snapshot()).not.toEqual(before);
      await server.run('undo_change', { change_id });
      expect(server.simulator.snapshot()).toEqual(before);
    },
  );

  it.for(relevant.filter((each) => !works(each)).map((each) => [each.label, each] as const))(
    '%s is refused',
    async ([, each]) => {
      const server = await start(profile, each.sites);
      // What the case prepares may be refused as well.
      const attempt = async () => {
        const args = await argsOf(server, each);
        server.simulator.faults.add({ write: true, status: 418 });
        return server.run(each.tool, { ...args, dry_run: false });
      };
      const error = await attempt().then(() => 'applied', String);
      expect(error).toMatch(/answered \d+/);
      expect(error).not.toMatch(/answered 500|returned 418/);
    },
  );
});
