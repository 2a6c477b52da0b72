import { Ajv2020 } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import { readReference } from './reference.js';

export interface Exchange {
  method: string;
  /** Any prefix, such as `/proxy/network/integration`, and any query are passed over. */
  path: string;
  body?: unknown;
  status?: number;
}

const SCHEMAS = '#/components/schemas/';
const pointer = (...parts: string[]) =>
  parts.map((part) => encodeURIComponent(part.replaceAll('/', '~1'))).join('/');

/**
 * Ubiquiti's documents name subtypes only in `discriminator.mapping`, which validators ignore.
 * This turns each mapping into conditions. A subtype extends its base, so there the reference goes
 * to a copy of the base without them, or validation would never end.
 */
function followDiscriminators(schemas: Record<string, any>) {
  const bases = Object.entries(schemas).filter(
    ([, schema]) => schema.discriminator?.mapping && !schema.oneOf && !schema.anyOf,
  );
  const baseRefs = new Set(bases.map(([name]) => SCHEMAS + name));
  const subtypes = new Set(bases.flatMap(([, base]) => Object.values(base.discriminator.mapping)));
  for (const [name, schema] of Object.entries(schemas)) {
    if (!subtypes.has(SCHEMAS + name)) continue;
    for (const part of schema.allOf ?? []) if (baseRefs.has(part.$ref)) part.$ref += '.base';
  }
  for (const [name, schema] of bases) {
    const { propertyName, mapping } = schema.discriminator;
    // Protocol names are lower case in the enumeration and upper case in the mapping.
    const listed = schema.properties?.[propertyName]?.enum ?? [];
    if (listed.length > 0)
      listed.push(...Object.keys(mapping).filter((key) => !listed.includes(key)));
    const among = (values: unknown[]) => ({ properties: { [propertyName]: { enum: values } } });
    schemas[`${name}.base`] = schema;
    schemas[name] = {
      allOf: [
        { $ref: `${SCHEMAS}${name}.base` },
        among([...new Set([...Object.keys(mapping), ...listed])]),
        ...Object.entries(mapping).map(([value, $ref]) => ({
          if: { ...among([value]), required: [propertyName] },
          then: { $ref: $ref === SCHEMAS + name ? `${SCHEMAS}${name}.base` : $ref },
        })),
      ],
    };
  }
}

/** Mends what is not JSON Schema: a `nullable` with no type, and numbers listed as text. */
function mend(node: any) {
  if (typeof node !== 'object' || node === null) return;
  if (typeof node.nullable === 'boolean' && !node.type) delete node.nullable;
  if (Array.isArray(node.enum) && ['number', 'integer'].includes(node.type)) {
    node.enum = node.enum.map(Number);
  }
  // Beside a bare `allOf`, this would forbid every field, even those that the `allOf` requires.
  if (node.allOf && !node.properties && node.additionalProperties === false) {
    delete node.additionalProperties;
    node.unevaluatedProperties = false;
  }
  Object.values(node).forEach(mend);
}

/** The properties of a value that neither its schema nor the subtype that it names describes. */
function undescribed(schemas: any, schema: any, value: any, path = ''): string[] {
  if (typeof value !== 'object' || value === null) return [];
  const parts = new Set<any>();
  const gather = (part: any) => {
    if (!part || parts.has(part)) return;
    parts.add(part);
    const { propertyName, mapping } = part.discriminator ?? {};
    const subtype = mapping?.[String(value[propertyName]).toUpperCase()];
    for (const ref of [part.$ref, subtype]) gather(ref && schemas[ref.slice(SCHEMAS.length)]);
    (part.allOf ?? []).forEach(gather);
  };
  [schema].flat().forEach(gather);
  if (Array.isArray(value)) {
    const items = [...parts].map((part) => part.items);
    return value.flatMap((item) => undescribed(schemas, items, item, path));
  }
  return Object.entries(value).flatMap(([key, item]) => {
    const described = [...parts].flatMap((part) => part.properties?.[key] ?? []);
    return described.length > 0
      ? undescribed(schemas, described, item, `${path}${key}.`)
      : path + key;
  });
}

/** Each check returns the faults found, so assert `toEqual([])`. Needs the reference folder. */
export function openApi(name: string) {
  const { paths, components: given } = readReference('unifi', 'openapi', `${name}.json`);
  const components = { schemas: {}, ...given };
  const original = structuredClone(components.schemas);
  mend({ paths, components });
  followDiscriminators(components.schemas);
  const ajv = new Ajv2020({ strict: false, allErrors: true, validateSchema: false, logger: false });
  formats.default(ajv);
  ajv.addSchema({ paths, components }, name);

  const templates = Object.keys(paths)
    .sort((a, b) => a.split('{').length - b.split('{').length)
    .map((template) => ({ template, pattern: `${template.replace(/{[^}]+}/g, '[^/]+')}/?$` }));

  const templateOf = (verb: string, path: string) =>
    templates.find(
      (known) => paths[known.template][verb] && path.split('?')[0]!.match(known.pattern),
    )?.template;

  function check({ method, path, body }: Exchange, place: (operation: any) => string[]): string[] {
    const verb = method.toLowerCase();
    const label = `${method} ${path}`;
    const template = templateOf(verb, path);
    if (!template) return [`${label}: no such operation`];
    const parts = place(paths[template][verb]);
    const described = parts.reduce((node, key) => node?.[key], paths[template][verb]);
    const empty = body === undefined || body === '';
    if (!described)
      return parts[0] === 'requestBody' && empty ? [] : [`${label}: no ${parts.join(' ')}`];
    if (
      !described.content?.['application/json']?.schema ||
      (empty && parts[0] === 'requestBody' && !described.required)
    )
      return [];
    const at = pointer('paths', template, verb, ...parts, 'content', 'application/json', 'schema');
    const validate = ajv.getSchema(`${name}#/${at}`)!;
    if (validate(body)) return [];
    return validate
      .errors!.filter((error) => error.keyword !== 'if')
      .map((error) => `${label}: ${error.instancePath || '/'} ${error.message}`);
  }

  return {
    checkRequest: (request: Exchange) => check(request, () => ['requestBody']),
    unknownProperties({ method, path, body }: Exchange) {
      const verb = method.toLowerCase();
      const { content } = paths[templateOf(verb, path) ?? '']?.[verb].requestBody ?? {};
      const unknown = content
        ? undescribed(original, content['application/json'].schema, body)
        : [];
      return unknown.map((name) => `${method} ${path}: unknown property ${name}`);
    },
    checkReply: ({ status = 200, ...reply }: Exchange) =>
      check(reply, ({ responses }) => [
        'responses',
        responses[status] || !responses.default ? String(status) : 'default',
      ]),
  };
}
