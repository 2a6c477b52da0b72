import { UnknownDependenciesException } from '@nestjs/core/errors/exceptions/unknown-dependencies.exception.js';
import { type Declaration, tokenOf } from './module-graph.js';
import { type Plugin, refusal } from './plugin.js';

/** By class name, which is all that Nest's error tells of a provider. */
const pluginOfProvider = new Map<string | symbol, Plugin>();

export function noteProviders(plugin: Plugin, { providers }: Declaration): void {
  for (const token of providers.map(tokenOf))
    pluginOfProvider.set(typeof token === 'function' ? token.name : token, plugin);
}

/** Rethrows a failed start, naming the plugin if one of its providers could not be made. */
export function explainInjection(error: unknown): never {
  if (!(error instanceof UnknownDependenciesException)) throw error;
  const plugin = pluginOfProvider.get(error.type);
  if (!plugin || plugin.builtIn) throw error;
  const { key, index = 0 } = error.context;
  const wanted = `${key?.toString() ?? `parameter ${index + 1}`} of ${error.type.toString()}`;
  throw refusal(
    plugin,
    `cannot inject ${wanted}. Import its class without 'type' and add it to the module's providers. ` +
      "The server provides Consoles and Readiness; only a step handler's write gets the writer.",
  );
}
