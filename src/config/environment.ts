import { statSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'dotenv';
import { messageOf, StartupError } from '../common/errors.js';
import { readTextFile } from '../common/text-file.js';

export type Environment = Readonly<Record<string, string>>;
export type RawEnvironment = Readonly<Record<string, string | undefined>>;

/** The `.env` of `cwd` under the real environment, with names in upper case. */
export function readEnvironment(env: RawEnvironment, cwd: string): Environment {
  return { ...normalise(readDotEnv(join(cwd, '.env'))), ...normalise(env) };
}

function readDotEnv(path: string): Environment {
  try {
    // A Python virtual environment is often a folder of this name.
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? true) return {};
    // dotenv would cut a password at its #, where shells, Compose and Python keep it whole.
    const guarded = readTextFile(path).replace(/(?<=[^\s#"'])#+/g, (run) =>
      '\0'.repeat(run.length),
    );
    const entries = Object.entries(parse(guarded));
    return Object.fromEntries(entries.map(([name, value]) => [name, value.replaceAll('\0', '#')]));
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
