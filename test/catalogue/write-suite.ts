import { expect, it } from 'vitest';
import type { SimulatorOptions } from '../../src/simulator/index.js';
import { callAsPerson, rawTextIn } from '../support/for-person.js';
import { useResetServer } from '../support/reset-server.js';
import { credentialsOf, leaksIn, secretsOf } from '../support/secrets.js';
import { type startWholeServer, toolsOf, writesTo } from '../support/whole-catalogue.js';
import { argsOf, type WriteCase, type writeCases } from '../support/write-case.js';

type Profile = NonNullable<SimulatorOptions['profile']>;

/** A client's scope is judged by the tool that it calls, so no step may do worse than that tool. */
async function overreaching(server, tool: string, { steps }) {
  const tools = await toolsOf(server);
  const rank = (name) =>
    ['read', 'write', 'destructive'].indexOf(tools.find((each) => each.name === name)!.effect);
  return steps.map((step) => step.tool).filter((name) => rank(name) > rank(tool));
}

/** Gives the undo's preview and its result. */
async function expectUndone(server, change_id: string, before: object) {
  expect(server.simulator.snapshot()).not.toEqual(before);
  const undo = [
    await server.run('undo_change', { change_id, dry_run: true }),
    await server.run('undo_change', { change_id }),
  ];
  expect(undo[0].impact.warnings).not.toContainEqual(expect.stringMatching(/edited since/));
  expect(server.simulator.snapshot()).toEqual(before);
  return undo;
}

/** Previews, applies and undoes each case, or sees it refused where the version lacks the feature. */
export function testWrites(
  cases: typeof writeCases,
  profile: Profile,
  env = {},
  start?: typeof startWholeServer,
) {
  const reset = useResetServer(start);
  const fresh = (sites?: number) => reset({ env, simulator: { profile, sites } });
  const major = Math.trunc(Number(profile));
  const works = ({ profiles }: WriteCase) => profiles?.some((each) => each === major) ?? true;

  it.for(cases.filter(works).map((each) => [each.label, each] as const))(
    '%s previews, applies and undoes',
    async ([, each]) => {
      const server = await fresh(each.sites);
      // Through the cloud each site is a controller, so one of several must be named.
      const controller = start ? 'customer-1/default' : 'default';
      const args = { ...(start && each.sites && { controller }), ...(await argsOf(server, each)) };
      const before = server.simulator.snapshot();
      const writes = writesTo(server).length;
      const secrets = [
        ...secretsOf(server.simulator.state, args),
        ...credentialsOf(server.simulator),
        ...(start ? [server.cloud.apiKey] : []),
      ];

      const preview = await server.run(each.tool, { ...args, dry_run: true });
      expect(preview).toMatchObject({
        dry_run: true,
        controller,
        summary: expect.any(String),
      });
      expect(writesTo(server)).toHaveLength(writes);

      expect(await overreaching(server, each.tool, preview)).toEqual([]);

      const result = await server.run(each.tool, { ...args, dry_run: false });
      const { change_id } = result;
      expect(writesTo(server).length).toBeGreaterThan(writes);
      // A request that is no step of its own would not be journaled.
      expect(writesTo(server).length - writes).toBeLessThanOrEqual(preview.steps.length);
      expect(server.lastAuditEntry()).toMatchObject({ success: true, change_id });
      secrets.push(...secretsOf(server.simulator.state));
      const [shown] = await callAsPerson(server, 'list_changes', { change_id });
      expect(rawTextIn(shown)).toEqual([]);
      const seen = [preview, shown, await server.run('list_changes', { change_id })];
      if (each.tool !== 'create_vouchers') seen.push(result);

      if (preview.undoable) seen.push(await expectUndone(server, change_id, before));
      // The files only grow, so one look at the end finds what the change or its undo wrote.
      expect(leaksIn([seen, server.kept()], secrets)).toEqual([]);
    },
  );

  it.for(cases.filter((each) => !works(each)).map((each) => [each.label, each] as const))(
    '%s is refused',
    async ([, each]) => {
      const server = await fresh(each.sites);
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
}
