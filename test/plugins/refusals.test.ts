import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { Cli } from '../support/cli.js';
import { callOverStdio, root, tools, writeFiles, writePlugin } from './plugin-folder.js';

const cli = new Cli({ MCP_UNIFI_MODULES_ENABLED: 'access', LOG_LEVEL: 'ERROR' });
beforeAll(() => writePlugin(join(cli.folder, 'first'), tools('first', 'first_status') + root()));
afterAll(() => cli.close());

const ROUTES = `@Controller('x') class Routes {} @Module({ controllers: [Routes] }) class Inner {}`;
const providing = (provider: string) => root(`providers: [Tools, ${provider}]`);
const importing = (module: string) => root(`providers: [Tools], imports: [${module}]`);
const FAILING_HOOK = `import { readFile } from 'node:fs/promises'; ${tools()}
  class Ups { file = 'missing'; onModuleInit() { return readFile(this.file); } }
  ${providing("{ provide: 'UPS', useClass: Ups }")}`;

const serve = (plugins: string) => callOverStdio(cli, plugins);
/** Any command loads the plugins as the server does. */
const loadHere = (plugins: string) =>
  cli.runHere(['token', 'list'], { env: { MCP_UNIFI_PLUGINS: plugins } });

async function expectRefusal(
  start: typeof loadHere | typeof serve,
  entry: string,
  message: RegExp,
) {
  const { code, stderr } = await start(`./first,${entry}`);
  expect(stderr).toMatch(message);
  expect(stderr).toContain(`plugin '${entry}'`);
  expect(stderr.trim().split('\n')).toHaveLength(1);
  expect(code).toBe(1);
}

it.each([
  ['no-such-package', /is not installed\. Install it/],
  ['first', /write \.\/first/],
  [join(cli.folder, 'nowhere'), /does not exist\. Correct its path/],
])('refuses the missing %s', (entry, message) => expectRefusal(loadHere, entry, message));

type Case = [label: string, source: string, message: RegExp, manifest?: object];

/** Found while the plugin is read. */
const AT_LOAD: Case[] = [
  ['is not built', '', /no entry file\. Build it/, { exports: './build/index.js' }],
  [
    'is for another version',
    "throw 'ran'",
    /needs mcp-unifi \^99, and this is .*Update/,
    { peerDependencies: { 'mcp-unifi': '^99' } },
  ],
  ['exports no module', 'export const x = 1;', /no Nest module\. Make/],
  [
    'exports two modules',
    '@Module({ imports: [] }) export class A {} @Module({ imports: [] }) export class B {}',
    /several Nest modules\. Make/,
  ],
  ['has no tag', tools().replace("@ModuleTag('ups')", '') + root(), /no tag\. Add @ModuleTag/],
  [
    'has an untagged class',
    `${tools()} class More { @Tool({ name: 'm', effect: 'read', description: 'd' }) m() {} } ${providing('More')}`,
    /More in .* Add @ModuleTag/,
  ],
  ['has the tag admin', tools('admin') + root(), /tag 'admin'\. Choose another/],
  ['has the tag approve', tools('approve') + root(), /tag 'approve'\. Choose another/],
  ["has a disabled module's tag", tools('protect') + root(), /as does a built-in module\. Change/],
  ["has another plugin's tag", tools('first') + root(), /as does the plugin '.*first'\. Change/],
  [
    'has a controller',
    tools() + ROUTES + root('providers: [Tools], controllers: [Routes]'),
    /controller Routes in Root\. Make each route a @Tool/,
  ],
  [
    'imports a controller',
    `${tools()} ${ROUTES} @Module({ imports: [forwardRef(() => Inner), forwardRef(() => Root)] }) class Middle {} ${importing('Middle')}`,
    /controller Routes in Inner/,
  ],
  [
    'awaits a controller',
    `${tools()} ${ROUTES} class Late {} ${importing('Promise.resolve({ module: Late, controllers: [Routes] })')}`,
    /controller Routes in Late/,
  ],
  [
    'has middleware',
    tools() + root().replace('Root {}', 'Root { configure() {} }'),
    /middleware in Root\. Make/,
  ],
  [
    'has a global guard',
    tools() + providing('{ provide: APP_GUARD, useValue: {} }'),
    /APP_GUARD in Root\. Remove/,
  ],
  [
    'has a global interceptor',
    tools() + providing('{ provide: APP_INTERCEPTOR, useValue: {} }'),
    /APP_INTERCEPTOR in Root\. Remove/,
  ],
  ['provides a host service', tools() + providing('Readiness'), /own Readiness in Root\. Remove/],
];

/** A start that fails half way leaves timers and files open, so these need a process that ends. */
const AT_START: Case[] = [
  ['throws', "throw new Error('no UPS')", /failed to load\. Mend it.*no UPS/],
  ["has another plugin's tool", tools('ups', 'first_status') + root(), /plugin '.*first'.*Rename/],
  ['has a built-in tool', tools('ups', 'list_doors') + root(), /built-in module 'access'.*Rename/],
  ['has a host tool', tools('ups', 'undo_change') + root(), /'undo_change'.*Rename/],
  [
    'repeats a step kind',
    `${tools()} @StepKind('k') class A {} @StepKind('k') class B {} ${providing('A, B')}`,
    /step kind 'k'\. Rename/,
  ],
  [
    'is console-wide in one class only',
    tools() +
      tools('ups', 'ups_other')
        .replace("('ups')", "('ups', { consoleWide: true })")
        .replace('Tools', 'Others') +
      root('providers: [Tools, Others]'),
    /in consoleWide\. Give all the same/,
  ],
  [
    'has a scoped class',
    tools().replace('Injectable()', 'Injectable({ scope: Scope.REQUEST })') + root(),
    /no singleton\. Remove/,
  ],
  [
    'injects the writer',
    `${tools()} @Injectable() class W { constructor(w: ConsoleWriter) {} } ${providing('W')}`,
    /cannot inject.*W.*providers/,
  ],
  [
    'throws in a factory',
    tools() + providing("{ provide: 'UPS', useFactory: () => Promise.reject('no UPS') }"),
    /failed to start in the factory of UPS\. Mend it.*no UPS/,
  ],
  ['fails in an init hook', FAILING_HOOK, /failed to start in Ups\.onModuleInit\. Mend it.*ENOENT/],
  [
    "throws in its module's bootstrap hook",
    tools() + root().replace('Root {}', "Root { onApplicationBootstrap() { throw 'no UPS'; } }"),
    /failed to start in Root\.onApplicationBootstrap\. Mend it.*no UPS/,
  ],
];

describe.each([
  ['at load', AT_LOAD, loadHere],
  ['at the start', AT_START, serve],
])('%s', (_, cases, start) => {
  it.each(cases)('refuses a plugin that %s', async (label, source, message, manifest) => {
    const folder = join(cli.folder, label);
    writePlugin(folder, source, { type: 'module', ...manifest });
    await expectRefusal(start, folder, message);
  });
});

it('shows the file of a plugin that throws in a constructor', async () => {
  const folder = join(cli.folder, 'constructor');
  const failing = "class Ups { constructor() { throw new Error('no UPS'); } }";
  writePlugin(folder, `${tools()} ${failing} ${providing('Ups')}`);
  const { code, stderr } = await callOverStdio(cli, folder);
  expect(code).toBe(1);
  expect(stderr).toMatch(/no UPS\n\s+at new Ups .*constructor.dist.plugin\.js/);
});

it('names a plugin whose init hook fails over HTTP too', async () => {
  const folder = join(cli.folder, 'http');
  writePlugin(folder, FAILING_HOOK);
  const env = { MCP_UNIFI_PLUGINS: folder, MCP_UNIFI_AUTH_REQUIRED: 'false' };
  const stderr = expect.stringContaining(`plugin '${folder}' failed to start in Ups.onModuleInit`);
  expect(await cli.spawn([], { env }).ended).toMatchObject({ code: 1, stderr });
});

it("refuses a plugin that only the working folder's .env names, over stdio", async () => {
  const project = new Cli({ MCP_TRANSPORT: 'stdio' });
  onTestFinished(() => project.close());
  writeFiles(project.folder, { '.env': `MCP_UNIFI_PLUGINS=${join(cli.folder, 'first')}` });
  const running = project.spawn([]);
  running.child.stdin.end();
  const stderr = expect.stringContaining('not taken from .env');
  expect(await running.ended).toMatchObject({ code: 1, stderr });
});
