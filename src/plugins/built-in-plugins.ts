import type { BuiltInModule } from '../config/variables.js';
import type { Plugin } from './plugin.js';

const LOADERS: Record<BuiltInModule, Plugin['load']> = {
  network: () => import('../modules/network/network.module.js'),
  protect: () => import('../modules/protect/protect.module.js'),
  access: () => import('../modules/access/access.module.js'),
};

export function builtInPlugin(name: BuiltInModule): Plugin {
  return { label: `built-in module '${name}'`, builtIn: name, load: LOADERS[name] };
}
