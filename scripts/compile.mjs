import { readdirSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { build } from 'rolldown';

/**
 * Compiles a project's `src` to its `dist`, file by file. This is the compiler that runs the
 * sources in the tests, and it takes a tenth of the time of `tsc`.
 */
export function compile(project) {
  const src = join(project, 'src');
  const files = readdirSync(src, { recursive: true }).filter((file) => /(?<!\.d)\.ts$/.test(file));
  return build({
    input: files.map((file) => join(src, file)),
    platform: 'node',
    tsconfig: join(project, 'tsconfig.json'),
    // The target in tsconfig.json is not read, and Node 20 lacks `await using`.
    transform: { target: 'es2023' },
    treeshake: false,
    // The compiler's own helpers for decorators are no installed package.
    external: (id) => !/^(\.|@oxc-project\/runtime)/.test(id) && !isAbsolute(id),
    output: { dir: join(project, 'dist'), preserveModules: true, preserveModulesRoot: src },
  });
}
