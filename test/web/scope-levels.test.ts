import fc from 'fast-check';
import { expect, it } from 'vitest';
import { allows, holdsRole, parseGrants } from '../../src/auth/grants.js';
import {
  levelOf,
  LEVELS,
  notesOn,
  withLevel,
  withRole,
} from '../../web/src/tokens/scope-levels.js';
import { SEEDED } from '../auth/arbitraries.js';

const MODULES = ['network', 'protect', 'access'];
const CONTROLLERS = ['hq', 'branch/shop', 'branch/store'];
const EFFECTS = ['read', 'write', 'destructive'] as const;
const TOOLS = MODULES.flatMap((module) =>
  EFFECTS.map((effect) => ({
    name: `${effect}_it`,
    module,
    effect,
    consoleWide: module !== 'network',
  })),
);
const CALLS = TOOLS.flatMap((tool) => CONTROLLERS.map((controller) => ({ tool, controller })));

const allowed = (grants: any) =>
  CALLS.filter(({ tool, controller }) => allows({ grants }, tool, controller));
const reach = (wildcard: any) => [...new Set(allowed([wildcard]).map(({ tool }) => tool.module))];

it.each([
  ['', 'None'],
  [' Network.Read | admin', 'Read'],
  ['network|!network/delete_*', 'Full'],
  ['network @ branch', 'Full'],
  ['network.read|network/block_client', 'Read'],
  ['*.read|network.write', 'Write'],
  ['*.read|network@hq', undefined],
])('reads %j as the level %s of network', (scope, level) => {
  expect(levelOf(parseGrants(scope), 'network', reach)).toBe(level);
});

it.each([
  ['network@branch', 'Read', 'network.read@branch'],
  ['network/block_client|!network/x', 'Read', 'network/block_client|!network/x|network.read'],
  ['*|admin', 'Read', 'network.read|protect|access|admin'],
  ['*.write@hq', 'None', 'protect.write@hq|access.write@hq'],
  ['*@branch/shop', 'Read', 'network.read@branch/shop'],
  ['*.read', 'Full', '*.read|network'],
] as const)('turns %j with network at %s into %j', (scope, level, result) => {
  expect(withLevel(parseGrants(scope), 'network', level, reach)).toBe(result);
});

it('says what the level leaves unsaid', () => {
  const grants = parseGrants('network.read@hq|network/block_client|!*/delete_*|protect/x');
  expect(notesOn(grants, 'network', reach)).toEqual([
    'only on hq',
    'also network/block_client',
    'never */delete_*',
  ]);
});

const grant = fc.oneof(
  fc.constantFrom('admin', 'approve', '!admin'),
  fc
    .tuple(
      fc.constantFrom('', '', '', '!'),
      fc.constantFrom('*', ...MODULES),
      fc.constantFrom('', '.read', '.write', '/write_it'),
      fc.constantFrom('', '', '@hq', '@branch', '@branch/shop'),
    )
    .map((parts) => parts.join(''))
    .filter((text) => !/(protect|access).*@branch\//.test(text)),
);
const scope = fc.array(grant, { maxLength: 6 }).map((texts) => parseGrants(texts.join('|')));

it('a level changes one module, in the same places, and keeps every other grant', () => {
  const choice = [fc.constantFrom(...MODULES), fc.constantFrom(...LEVELS)] as const;
  fc.assert(
    fc.property(scope, ...choice, (before, module, level) => {
      const after = parseGrants(withLevel(before, module, level, reach));
      const elsewhere = (grants: any) =>
        allowed(grants).filter(({ tool }) => tool.module !== module);
      expect(elsewhere(after)).toEqual(elsewhere(before));
      expect(levelOf(after, module, reach)).toBe(level);

      const isKept = ({ deny, tool, module }: any) => deny || tool || /admin|approve/.test(module);
      expect(new Set(after.filter(isKept).map(({ text }) => text))).toEqual(
        new Set(before.filter(isKept).map(({ text }) => text)),
      );

      const byLevel = (grants: any) =>
        allowed(grants.filter((each: any) => !isKept(each))).filter(
          ({ tool }) => tool.module === module,
        );
      const places = new Set(byLevel(before).map(({ controller }) => controller));
      const expected = CALLS.filter(
        ({ tool, controller }) =>
          tool.module === module &&
          EFFECTS.indexOf(tool.effect) < LEVELS.indexOf(level) &&
          (places.size === 0 || places.has(controller)),
      );
      expect(byLevel(after)).toEqual(expected);
    }),
    { ...SEEDED, numRuns: 500 },
  );
});

it('a role changes no tool', () => {
  fc.assert(
    fc.property(scope, fc.boolean(), (before, held) => {
      const grants = parseGrants(withRole(before, 'admin', held));
      expect([holdsRole({ grants }, 'admin'), allowed(grants)]).toEqual([held, allowed(before)]);
    }),
    SEEDED,
  );
});
