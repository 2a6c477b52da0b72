import { statSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'dotenv';
import { messageOf, StartupError } from '../common/errors.js';
import { mapStrings } from '../common/json.js';
import { readTextFile } from '../common/text-file.js';

export type Environment = Readonly<Record<string, string>>;
export type RawEnvironment = Readonly<Record<string, string | undefined>>;

/** The `.env` of `cwd` under the real environment, with names in upper case. */
export function readEnvironment(env: RawEnvironment, cwd: string): Environment {
  return { ...normalise(readDotEnv(join(cwd, '.env'))), ...normalise(env) };
}

function readDotEnv(path: string): Environment {
  const text = contentsOf(path);
  // dotenv would cut a password at its #, where shells, Compose and Python keep it whole.
  const parsed = parse(text.replace(/(?<=[^\s#"'])#+/g, (run) => '\0'.repeat(run.length)));
  // It also passes over a line that it cannot read, which may be the one that says read-only.
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const name = /^\s*(?:export\s+|set\s+|\$env:|- )?((?:MCP|UNIFI|STUB)_[\w.-]+)/i.exec(line)?.[1];
    if (name && line.trim() !== name && !(name in parsed)) {
      throw new StartupError(`Line ${index + 1} of ${path} must have the form NAME=value.`);
    }
  }
  return mapStrings(parsed, (value) => value.replaceAll('\0', '#'));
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
