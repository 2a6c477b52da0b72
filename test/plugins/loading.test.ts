import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { Cli, LIST_MODULES } from '../support/cli.js';
import { callOverStdio, root, tools, writeFiles, writePlugin } from './plugin-folder.js';

const cli = new Cli({ MCP_UNIFI_MODULES_ENABLED: 'access', UPS_OUTLETS: '8' });
afterAll(() => cli.close());
const at = (path: string) => join(cli.folder, path);

const USES_EVERY_SHARED_PACKAGE = `
  class UpsSettings { @Setting('UPS_OUTLETS') @IsInt() outlets: number = 1; }
  class Outlet { @IsInt() @Max(8) index!: number; }
  class Args extends ControllerArgs { @Type(() => Outlet) @ValidateNested() outlet!: Outlet; }
  @ModuleTag('ups') @Injectable() class Tools {
    constructor(private consoles: Consoles, private settings: UpsSettings) {}
    @Tool({ name: 'ups_outlet', effect: 'read', description: 'd' })
    outlet({ outlet }: Args) {
      console.log('not for stdout');
      if (outlet.index === 0) throw new ToolError('not_found', 'No outlet 0.');
      return { ...this.settings, typed: outlet instanceof Outlet, consoles: this.consoles.names() };
    }
  }
  ${root('providers: [Tools, provideSettings(UpsSettings)]')}`;

describe.each(['module', 'commonjs'])('a plugin of type %s', (type) => {
  it.each([
    ['no node_modules', []],
    ['copies of its own', ['mcp-unifi', '@nestjs/common', 'class-validator', 'class-transformer']],
  ])("with %s runs on the server's packages", async (label, copies) => {
    const folder = at(`${type} #1 with ${label}`);
    writePlugin(folder, USES_EVERY_SHARED_PACKAGE, { type });
    for (const name of copies)
      writeFiles(folder, { [`node_modules/${name}/index.js`]: 'throw new Error("own copy")' });

    const { results, stderr } = await callOverStdio(
      cli,
      folder,
      [1, 9, 0].map((index) => ['ups_outlet', { outlet: { index } }]),
    );
    expect(results, stderr).toMatchObject([
      { outlets: 8, typed: true, consoles: ['default'] },
      { error: expect.stringContaining('greater than 8') },
      { error: 'No outlet 0.' },
    ]);
  });
});

it('loads packages and folders, however they export their module', async () => {
  const named = '@Module({ providers: [Tools] }) export class Named {}';
  const dynamic = '@Module({}) class Root {}; export default { module: Root, providers: [Tools] };';
  writePlugin(at('node_modules/@team/a'), tools('a', 'a') + named, {
    type: 'module',
    main: undefined,
    exports: { '.': { types: './x.d.ts', import: './dist/plugin.js' } },
    peerDependencies: { 'mcp-unifi': '>=1' },
  });
  writePlugin(at('node_modules/b'), tools('b', 'b') + named, {});
  writePlugin(at('folders/c'), tools('c', 'c') + dynamic);
  writePlugin(
    at('d'),
    `${tools('d', 'd')} @Module({ providers: [Tools] }) class D {}; export = D;`,
    {},
  );
  writeFiles(at('d'), {
    'index.js': "module.exports = require('./dist/plugin.js')",
    'package.json': '\ufeff{}',
  });

  const { results, stderr } = await callOverStdio(
    cli,
    ' @team/a, b,,folders/c/,./d,b,./folders/c',
    [['a'], ['b'], ['c'], ['d']],
  );
  expect(results, stderr).toEqual(Array.from({ length: 4 }, () => ({ ok: true })));
});

it('loads no code of a module that is switched off', async () => {
  const running = cli.spawn([], { ...LIST_MODULES, env: { MCP_TRANSPORT: 'stdio' } });
  running.child.stdin.end();
  const { stderr } = await running.ended;
  expect(stderr).toContain('modules/access/');
  expect(stderr).not.toMatch(/modules\/(network|protect)\//);
});

it('fails only the call of a tool that throws, hangs or returns nonsense', async () => {
  const tool = (name: string, body: string, effect = 'read') =>
    `@Tool({ name: '${name}', effect: '${effect}', description: 'd', timeoutMs: 50 }) ${name}() { ${body} }`;
  const methods = [
    tool('throws', "throw new Error('broken');"),
    tool('rejects', 'return Promise.reject(undefined);'),
    tool('hangs', 'return new Promise(() => {});'),
    tool('hangs_planning', 'return new Promise(() => {});', 'write'),
    tool('no_change', 'return 1;', 'write'),
    tool('cycle', 'const a: any = {}; a.a = a; return a;'),
    tool('big', 'return { n: 1n };'),
  ];
  const works = tool('works', 'return { ok: true };');
  writePlugin(
    at('faulty'),
    `@ModuleTag('ups') class Tools { ${methods.join('\n')} ${works} } ${root()}`,
  );

  const names = [
    'throws',
    'rejects',
    'hangs',
    'hangs_planning',
    'no_change',
    'cycle',
    'big',
    'works',
  ];
  const { code, results } = await callOverStdio(
    cli,
    './faulty',
    names.map((name) => [name]),
  );
  const failed = { error: expect.any(String) };
  const late = { error: expect.stringContaining('gave no answer') };
  expect(results).toMatchObject([failed, failed, late, late, failed, failed, failed, { ok: true }]);
  expect(code).toBe(0);
});

it('hands a tool nothing that can write', async () => {
  writePlugin(
    at('reader'),
    `@ModuleTag('ups') @Injectable() class Tools {
      constructor(private consoles: Consoles) {}
      @Tool({ name: 'probe', effect: 'read', description: 'd' })
      probe() {
        const reader = this.consoles.reader('default');
        return { get: 'get' in reader, send: 'send' in reader, writer: 'writer' in this.consoles };
      }
    } ${root()}`,
  );
  const { results } = await callOverStdio(cli, './reader', [['probe']]);
  expect(results).toEqual([{ get: true, send: false, writer: false }]);
});
