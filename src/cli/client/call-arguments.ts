import { messageOf } from '../../common/errors.js';
import { type Fields, isFields, parseJson } from '../../common/json.js';
import { readTextFile } from '../../common/text-file.js';
import type { JsonSchema } from '../../tools/tool-request.js';
import { CommandError } from '../run-command.js';
import type { ClientOptions } from './server-client.js';

export interface CallOptions extends ClientOptions {
  readonly arg?: string[];
  readonly argFile?: string[];
  readonly out?: string;
}

/** Turns `--arg` and `--arg-file` into arguments. The schema tells the text 10 from the number. */
export function argumentsOf({ arg = [], argFile = [] }: CallOptions, schema?: JsonSchema): Fields {
  const typed = (name: string, text: string): [string, unknown] => {
    const property = schema?.properties?.[name];
    const isText = (property?.anyOf ?? [property]).some((form) => form?.type === 'string');
    return [name, isText ? text : jsonOrText(text)];
  };
  const entries = [
    ...arg.flatMap((text) => {
      const whole = jsonOrText(text);
      return isFields(whole) ? Object.entries(whole) : [typed(...split(text))];
    }),
    ...argFile.map(split).map(([name, path]) => typed(name, read(path))),
  ];
  const names = entries.map(([name]) => name);
  const repeated = names.find((name, at) => names.indexOf(name) !== at);
  if (repeated !== undefined) throw new CommandError(`'${repeated}' is given twice.`, 2);
  return Object.fromEntries(entries);
}

function split(pair: string): [string, string] {
  const at = pair.indexOf('=');
  if (at < 1) throw new CommandError('Give each argument as name=value.', 2);
  return [pair.slice(0, at).trim(), pair.slice(at + 1)];
}

/** Text that is not JSON goes to the server as it is, which says what the argument takes. */
function jsonOrText(text: string): unknown {
  const value = parseJson(text);
  return value === undefined ? text : value;
}

function read(path: string): string {
  try {
    return readTextFile(path);
  } catch (error) {
    throw new CommandError(`${path} cannot be read: ${messageOf(error)}`, 2);
  }
}
