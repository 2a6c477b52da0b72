import { groupBy } from 'es-toolkit/array';
import type { JsonSchema, ListedTool } from '../../src/tools/tool-request.js';

const COMMON_ARGUMENTS = ['controller', 'dry_run', 'search', 'where', 'sort', 'fields', 'cursor'];
const NOTICE = '<!-- Generated from the catalogue by `npm run docs`. -->';

const cell = (text: string) => text.replaceAll('|', '\\|').replaceAll('<', '&lt;');

function argumentRow(name: string, published: JsonSchema, required: boolean) {
  const schema = published.anyOf?.[0] ?? published;
  const type =
    schema.enum?.join(', ') ?? (schema.items ? `${schema.items.type} list` : schema.type);
  const range = [schema.minimum, schema.maximum].some((bound) => bound !== undefined)
    ? ` (${JSON.stringify(schema.minimum) ?? ''}…${JSON.stringify(schema.maximum) ?? ''})`
    : '';
  const fallback =
    published.default === undefined ? '' : `\`${JSON.stringify(published.default)}\``;
  return `| \`${name}\` | ${type}${range} | ${required ? 'required' : fallback} | ${cell(published.description ?? '')} |`;
}

/** A tool may give `limit` a default, or `undo_at` a meaning, of its own. */
function isCommon(argument: string, schema: JsonSchema) {
  if (argument === 'limit') return !('default' in schema);
  if (argument === 'undo_at') return !schema.description;
  return COMMON_ARGUMENTS.includes(argument);
}

function toolSection({ name, effect, confirm, description, inputSchema }: ListedTool) {
  const rows = Object.entries(inputSchema.properties ?? {})
    .filter(([argument, schema]) => !isCommon(argument, schema))
    .map(([argument, schema]) =>
      argumentRow(argument, schema, inputSchema.required?.includes(argument) ?? false),
    );
  const table = ['', '| Argument | Type | Default | Notes |', '| --- | --- | --- | --- |', ...rows];
  const marks = confirm ? `${effect}, needs a confirm token` : effect;
  return [
    `### \`${name}\``,
    '',
    `${cell(description)} _(${marks})_`,
    ...(rows.length > 0 ? table : []),
    '',
  ];
}

/** The pages under docs/tools, by file name. */
export function referencePages(tools: readonly ListedTool[]): Record<string, string> {
  const modules = Object.entries(groupBy(tools, ({ module }) => module ?? 'shared'));
  const pages = modules.map(([module, own]) => {
    const areas = Object.entries(groupBy(own, ({ area }) => area ?? module));
    const sections = areas.flatMap(([area, inArea]) => [
      `## ${area}`,
      '',
      ...inArea.flatMap(toolSection),
    ]);
    return [`${module}.md`, [NOTICE, '', `# Tools: ${module}`, '', ...sections].join('\n')];
  });
  const counts = (own: readonly ListedTool[]) =>
    [
      own.length,
      ...['read', 'write', 'destructive'].map(
        (kind) => own.filter(({ effect }) => effect === kind).length,
      ),
    ].join(' | ');
  const index = [
    NOTICE,
    '',
    '# Tools',
    '',
    '| Module | Tools | Read | Write | Destructive |',
    '| --- | --- | --- | --- | --- |',
    ...modules.map(([module, own]) => `| [${module}](${module}.md) | ${counts(own)} |`),
    `| all | ${counts(tools)} |`,
    '',
    "The counts include Access's writing tools, which need `MCP_UNIFI_ACCESS_WRITES=true`, and the [fleet's four](../cloud.md#see-the-whole-fleet), which need a cloud key. The headings on each page are the areas that `/mcp?areas=` takes.",
    '',
    "The pages leave out the arguments that tools share: `controller` on every module's tool, `dry_run` and `undo_at` on changes, and `search`, `where`, `sort`, `fields`, `limit` and `cursor` on every list. [Results](../results.md) and [Changes](../changes.md) describe those.",
    '',
  ];
  return { 'README.md': index.join('\n'), ...Object.fromEntries(pages) };
}
