import { type Fields, fieldsIn, itemsIn, textOf } from '../../common/json.js';

/** The server's instructions describe these once for all tools. */
const SHARED = new Set(
  'controller dry_run undo_at search where sort fields limit cursor'.split(' '),
);

/** A schema in one line: `mac (MAC or name); port?: integer = 80`. What names no type is text. */
export function summariseArguments(schema: Fields): string {
  const required = itemsIn(schema.required);
  return Object.entries(fieldsIn(schema.properties))
    .filter(([name]) => required.includes(name) || !SHARED.has(name))
    .map(([name, value]) => {
      const property = fieldsIn(value);
      const [type, preset] = [typeOf(property), property.default];
      const hasPreset = typeof preset !== 'object' && (!!preset || preset === 0);
      return [
        required.includes(name) ? name : `${name}?`,
        type === 'string' ? '' : `: ${type}`,
        hasPreset ? ` = ${JSON.stringify(preset)}` : '',
        property.description ? ` (${textOf(property.description)})` : '',
      ].join('');
    })
    .join('; ');
}

function typeOf(schema: Fields): string {
  if (schema.enum) return itemsIn(schema.enum).filter(Boolean).map(textOf).join('|');
  if (schema.anyOf) {
    const types = itemsIn(schema.anyOf).map((each) => typeOf(fieldsIn(each)));
    return types.filter((type) => type !== 'null').join('|');
  }
  if (schema.type === 'array') return `[${typeOf(fieldsIn(schema.items))}]`;
  if (schema.properties) return `{${summariseArguments(schema)}}`;
  return textOf(schema.type) || 'any';
}
