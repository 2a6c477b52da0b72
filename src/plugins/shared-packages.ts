import Module from 'node:module';
import { once } from 'es-toolkit/function';
import { mapValues } from 'es-toolkit/object';

/**
 * Decorators and injection work by identity, so a plugin must get the server's own copies of these,
 * whether or not it has others in its node_modules.
 */
const SHARED: Record<string, () => Promise<object>> = {
  'mcp-unifi': () => import('../index.js'),
  '@nestjs/common': () => import('@nestjs/common'),
  '@nestjs/core': () => import('@nestjs/core'),
  'class-transformer': () => import('class-transformer'),
  'class-validator': () => import('class-validator'),
  'reflect-metadata': () => import('reflect-metadata'),
};

const REGISTRY = 'mcp-unifi.shared-packages';

type Resolve = (specifier: string, context: object, next: (...args: unknown[]) => object) => object;

const loader = Module as typeof Module & {
  _load: (request: string, ...rest: unknown[]) => unknown;
  /** Since Node 22.15. It replaces `register`, which costs a thread. */
  registerHooks?: (hooks: { resolve: Resolve }) => void;
};

/** From here on, `import` and `require` of a shared package give what the server has loaded. */
export const shareHostPackages = once(async (): Promise<void> => {
  const packages: Record<string, object> = {};
  for (const [name, load] of Object.entries(SHARED))
    packages[name] = { ...(await load()), __esModule: true };
  redirectRequire(packages);
  redirectImport(packages);
});

function redirectRequire(packages: Record<string, object>): void {
  const load = loader._load.bind(loader);
  loader._load = (request, ...rest) =>
    Object.hasOwn(packages, request) ? packages[request] : load(request, ...rest);
}

/** The server may be bundled, so there is no file to point at: each package gets a stand-in. */
function redirectImport(packages: Record<string, object>): void {
  Reflect.set(globalThis, Symbol.for(REGISTRY), packages);
  const urls = mapValues(packages, (exported, name) => {
    const names = Object.keys(exported).filter((key) => /^(?!default$)[\w$]+$/.test(key));
    return moduleUrl(`
      const shared = globalThis[Symbol.for('${REGISTRY}')]['${name}'];
      export const { ${names.join(', ')} } = shared;
      export default shared;`);
  });
  if (loader.registerHooks) return loader.registerHooks({ resolve: resolverOf(urls) });
  const hooks = `export const resolve = (${resolverOf.toString()})(${JSON.stringify(urls)});`;
  loader.register(moduleUrl(hooks));
}

/** Its source also runs on the loader's thread, so it uses nothing from outside itself. */
function resolverOf(urls: Record<string, string>): Resolve {
  return (specifier, context, next) =>
    Object.hasOwn(urls, specifier)
      ? { url: urls[specifier], shortCircuit: true }
      : next(specifier, context);
}

function moduleUrl(source: string): string {
  return `data:text/javascript,${encodeURIComponent(source)}`;
}
