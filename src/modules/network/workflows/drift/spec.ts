import { mapKeys } from 'es-toolkit/object';
import { type Fields, isFields, ToolError } from '../../../../index.js';
import { checkLimits, inTurns, readingYaml } from '../../../../internal.js';
import { plainKey, unfenced } from '../typed-text.js';

/** The sections of a drift spec, with every value as text. */
export async function readSpec(text: string): Promise<Fields> {
  const { value: spec } = await inTurns(readingYaml(unfenced(text), invalid));
  if (!isFields(spec) || Object.keys(spec).length === 0) {
    throw invalid('must be a mapping of sections, such as "networks:" and a list under it.');
  }
  // Aliases can make a value hold itself.
  checkLimits(spec);
  return withPlainKeys(spec);
}

export function withPlainKeys(fields: Fields): Fields {
  const plain = mapKeys(fields, (_, key) => plainKey(key));
  const keys = Object.keys(fields).map(plainKey);
  const twice = keys.find((key, index) => keys.indexOf(key) !== index);
  if (twice !== undefined) throw invalid(`gives '${twice.slice(0, 100)}' twice.`);
  return plain;
}

function invalid(problem: string): ToolError {
  return new ToolError('invalid', `spec_yaml ${problem}`);
}
