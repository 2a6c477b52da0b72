import { statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, StartupError } from '../common/errors.js';
import { readTextFile } from '../common/text-file.js';
import { parseDotEnv } from './dot-env.js';

export type Environment = Readonly<Record<string, string>>;
export type RawEnvironment = Readonly<Record<string, string | undefined>>;

/** The `.env` of `cwd` under the real environment, with names in upper case. */
export function readEnvironment(env: RawEnvironment, cwd: string): Environment {
  const path = join(cwd, '.env');
  return { ...normalise(parseDotEnv(contentsOf(path), path, env)), ...normalise(env) };
}

function contentsOf(path: string): string {
  try {
    // A Python virtual environment is often a folder of this name.
    const absent = statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? true;
    return absent ? '' : readTextFile(path);
  } catch (error) {
    throw new StartupError(`${path} cannot be read: ${messageOf(error)}`);
  }
}

function normalise(env: RawEnvironment): Environment {
  const variables: Record<string, string> = {};
  for (const [typed, value] of Object.entries(env)) {
    const name = typed.toUpperCase();
    if (value === undefined || isServiceLink(name, value)) continue;
    if (typed === name || !(name in variables)) variables[name] = value;
  }
  return variables;
}

/** Kubernetes gives each pod such variables for each service, be it called unifi or mcp-unifi. */
function isServiceLink(name: string, value: string): boolean {
  return (
    /^(MCP|UNIFI)\w*_(SERVICE_(HOST|PORT\w*)|PORT_\d+_(TCP|UDP)\w*)$/.test(name) ||
    (name.endsWith('_PORT') && /^(tcp|udp):\/\//.test(value))
  );
}
