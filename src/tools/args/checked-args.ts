import { clone, mapValues } from 'es-toolkit/object';
import { LRUCache } from 'lru-cache';
import type { Fields } from '../../common/json.js';
import type { ToolDefinition } from '../catalogue/tool-definition.js';
import { parseArgs } from './parse-args.js';

/**
 * Remembers the arguments of reads that passed validation. Clients poll with the same few, and
 * class-validator looks through every class of the catalogue each time.
 */
export class CheckedArgs {
  private readonly known = new LRUCache<string, object>({
    maxSize: 100_000,
    sizeCalculation: (_, key) => key.length,
  });

  parse({ name, effect, argsClass }: ToolDefinition, sent: Fields): Fields {
    if (effect !== 'read' || !isFlat(sent)) return parseArgs(argsClass, sent) as Fields;
    const key = name + JSON.stringify(sent);
    let args = this.known.get(key);
    if (!args) {
      args = parseArgs(argsClass, sent);
      if (isFlat(args)) this.known.set(key, args);
    }
    // A copy, since a tool may change its arguments.
    const copy = mapValues(args as Fields, (value) => clone(value));
    return Object.assign(new argsClass(), copy) as Fields;
  }
}

/** Whether there are only scalars and lists of them, such as `fields`. */
function isFlat(values: object): boolean {
  const isScalar = (value: unknown): boolean => typeof value !== 'object';
  return Object.values(values).every((value) =>
    Array.isArray(value) ? value.every(isScalar) : isScalar(value),
  );
}
