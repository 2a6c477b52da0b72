import { parse } from 'yaml';
import type { TestServer } from '../../src/testing/index.js';

/** Shorthands for the two configuration tools. */
export function configTools(server: Pick<TestServer, 'run' | 'call'>) {
  const exported = async (args = {}, options = {}): Promise<string> =>
    (await server.run('export_config', args, options)).config_yaml;
  return {
    exported,
    parsed: async (...sections: string[]) => parse(await exported({ sections })),
    plan: (config_yaml: string, args = {}) => server.run('apply_config', { config_yaml, ...args }),
    apply: (config_yaml: string, args = {}) =>
      server.run('apply_config', { config_yaml, dry_run: false, ...args }),
    error: async (config_yaml: string, args = {}, options = {}): Promise<string> =>
      (await server.call('apply_config', { config_yaml, ...args }, options)).body.error,
  };
}
