import { type DynamicModule, Module } from '@nestjs/common';
import { messageOf, StartupError } from '../common/errors.js';
import { setOrigin } from '../common/module-origin.js';
import type { Settings } from '../config/settings.js';
import type { BuiltInModule } from '../config/variables.js';
import { declarationsOf, isNestModule, type RootModule } from './module-graph.js';
import { MEND_OR_REMOVE, type Plugin, refusal } from './plugin.js';
import { checkDeclaration, TagOwners } from './plugin-rules.js';
import { watchStart } from './start-failure.js';

const LOADERS: Record<BuiltInModule, Plugin['load']> = {
  network: () => import('../modules/network/network.module.js'),
  protect: () => import('../modules/protect/protect.module.js'),
  access: () => import('../modules/access/access.module.js'),
};

/** Brings in the modules that hold tools. The built-in ones pass the same checks as any plugin. */
@Module({})
export class PluginsModule {
  static async forRoot({ modules, plugins: entries }: Settings): Promise<DynamicModule> {
    const tags = new TagOwners();
    const imports: RootModule[] = [];
    const plugins = modules.map(builtInPlugin);
    if (entries.length > 0)
      plugins.push(...(await (await import('./installed-plugins.js')).installedPlugins(entries)));
    for (const plugin of plugins) imports.push(await admit(plugin, tags));
    return { module: PluginsModule, imports };
  }
}

async function admit(plugin: Plugin, tags: TagOwners): Promise<RootModule> {
  try {
    const root = rootModuleOf(plugin, await plugin.load());
    const declarations = await declarationsOf(root);
    for (const declaration of declarations) {
      checkDeclaration(plugin, declaration);
      watchStart(plugin, declaration);
      setOrigin(declaration.type, `the ${plugin.label}`);
    }
    tags.claim(plugin, declarations);
    return root;
  } catch (error) {
    if (error instanceof StartupError || plugin.builtIn) throw error;
    throw refusal(plugin, `failed to load. ${MEND_OR_REMOVE}: ${messageOf(error)}`);
  }
}

/** The default export, or else the only module exported. CommonJS has both one level down. */
function rootModuleOf(plugin: Plugin, exported: { default?: unknown }): RootModule {
  const inner: { default?: unknown } = { ...(exported.default as object) };
  const preferred = [exported.default, inner.default].find(isNestModule);
  const named = new Set([...Object.values(exported), ...Object.values(inner)].filter(isNestModule));
  const root = preferred ?? (named.size === 1 ? [...named][0] : undefined);
  if (root) return root;
  const found = named.size === 0 ? 'no Nest module' : 'several Nest modules';
  throw refusal(plugin, `exports ${found}. Make its @Module class the default export.`);
}

function builtInPlugin(name: BuiltInModule): Plugin {
  return { label: `built-in module '${name}'`, builtIn: name, load: LOADERS[name] };
}
