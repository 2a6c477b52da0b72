import { uniqBy } from 'es-toolkit';
import { afterEach, expect, it, vi } from 'vitest';
import { pass } from '../changes/timed-helpers.js';
import { useResetServer } from '../support/reset-server.js';
import { writesTo } from '../support/whole-catalogue.js';
import { argsOf, writeCases } from '../support/write-case.js';

/** The write suites undo every case already. These few stand for Protect, Access and Network. */
const SAMPLE = ['update_camera', 'create_visitor', 'unlock_door', 'block_client'];

const possible = writeCases.filter(
  ({ profiles, sites }) => (profiles?.includes(10) ?? true) && !sites,
);
const cases = process.env.TEST_ALL_CASES
  ? possible
  : uniqBy(
      possible.filter(({ tool }) => SAMPLE.includes(tool)),
      ({ tool }) => tool,
    );
const reset = useResetServer();
afterEach(() => void vi.useRealTimers());

it.for(cases.map((each) => [each.label, each] as const))(
  '%s ends by itself, or refuses undo_at if it cannot be undone',
  async ([, each]) => {
    const server = await reset();
    const args = await argsOf(server, each);
    const { undoable } = await server.run(each.tool, { ...args, dry_run: true });
    const [before, writes] = [server.simulator.snapshot(), writesTo(server).length];
    const made = await server
      .run(each.tool, { ...args, dry_run: false, undo_at: '30s' })
      .catch(String);
    expect(typeof made === 'string' && made.includes("takes no 'undo_at'")).toBe(!undoable);
    expect(writesTo(server).length > writes).toBe(undoable);
    if (!undoable) return;

    const { change_id } = made;
    expect(JSON.stringify(writesTo(server))).not.toContain('undo_at');
    await pass(server, 30_000);
    expect(await server.run('list_changes', { change_id })).toMatchObject([{ ending: 'ended' }]);
    expect(server.simulator.snapshot()).toEqual(before);
  },
);
