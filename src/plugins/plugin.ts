import { StartupError } from '../common/errors.js';

/** Code that brings tools: a built-in module or an entry of MCP_UNIFI_PLUGINS. */
export interface Plugin {
  /** How messages name it, such as `plugin 'ups'`. */
  readonly label: string;
  /** Set for a built-in module, whose tag no other may take. */
  readonly builtIn?: string;
  readonly load: () => Promise<object>;
}

export const MEND_OR_REMOVE = 'Mend it, or take it out of MCP_UNIFI_PLUGINS';

/** `problem` follows the plugin's name and ends with what to do. */
export function refusal({ label }: Pick<Plugin, 'label'>, problem: string): StartupError {
  return new StartupError(`The ${label} ${problem}`);
}
