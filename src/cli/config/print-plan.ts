import { styleText } from 'node:util';
import { uniq } from 'es-toolkit/array';
import { type Fields, fieldsIn, itemsIn, numberOf, recordsIn, textOf } from '../../common/json.js';
import { printable } from '../../common/text/printable.js';

type Style = Parameters<typeof styleText>[0];
type Line = readonly [text: string, style?: Style];

const SIGNS: Readonly<Record<string, [string, Style]>> = {
  create: ['+', 'green'],
  update: ['~', 'yellow'],
  delete: ['-', 'red'],
};

/** One site's dry run of `apply_config`, or its `error`. Colour follows the terminal and NO_COLOR. */
export function printPlan(plan: Fields): void {
  const lines: Line[] = [
    [`${textOf(plan.controller)}: ${headline(plan)}`, plan.error ? 'red' : 'bold'],
  ];
  lines.push(
    ...recordsIn(plan.changes).flatMap((change) => changeLines(change)),
    ...consequenceLines(plan),
  );
  printStyled(lines);
}

export function printStyled(lines: readonly Line[]): void {
  const styled = lines.map(([text, style]) =>
    style ? styleText(style, printable(text), { stream: process.stdout }) : printable(text),
  );
  process.stdout.write(`${styled.join('\n')}\n\n`);
}

function headline({ error, in_sync, summary }: Fields): string {
  if (error) return textOf(error);
  return in_sync ? 'no differences' : textOf(summary).replace(/^.*?: /, '');
}

export function changeLines(
  { action, section, name, line, fields }: Fields,
  forSecret = '(a secret, written without comparing)',
): Line[] {
  const [sign, style] = SIGNS[textOf(action)] ?? ['?', 'bold'];
  const title = textOf(section).startsWith('settings.')
    ? textOf(section)
    : `${textOf(section)} '${textOf(name)}'`;
  return [
    [`  ${sign} ${title}${line ? ` (line ${textOf(line)})` : ''}`, style],
    ...recordsIn(fields).map(({ field, before, after, secret }): Line => {
      const change = action === 'create' ? shown(after) : `${shown(before)} → ${shown(after)}`;
      return [`      ${textOf(field)}: ${secret ? forSecret : change}`, style];
    }),
  ];
}

function shown(value: unknown): string {
  if (value === undefined || value === null) return '(not set)';
  return typeof value === 'string' && value !== '' ? value : JSON.stringify(value);
}

function consequenceLines(plan: Fields): Line[] {
  const impact = fieldsIn(plan.impact);
  const clients = numberOf(impact.connected_clients) ?? 0;
  const warnings = [
    fieldsIn(impact.access).exposes,
    impact.cuts_off_server,
    impact.confirm_because,
    ...itemsIn(impact.warnings),
  ];
  const lines: Line[] = [
    ...accessLines(fieldsIn(impact.access)),
    ...uniq(warnings.filter(Boolean)).map((text): Line => [`  ! ${textOf(text)}`, 'yellow']),
  ];
  if (clients > 0)
    lines.push([`  It touches ${clients} connected client${clients === 1 ? '' : 's'}.`]);
  if (plan.undoable === false) lines.push(['  ! A part of it cannot be undone.', 'yellow']);
  if (plan.needs_approval && itemsIn(plan.steps).length > 0) lines.push(['  It needs approval.']);
  return lines.length > 0 ? [[''], ...lines] : [];
}

const ACCESS: readonly [list: string, word: string, style: Style][] = [
  ['opens', 'Opens', 'magenta'],
  ['closes', 'Closes', 'cyan'],
  ['unknown', 'Unknown', 'yellow'],
];

function accessLines(access: Fields): Line[] {
  return ACCESS.flatMap(([list, word, style]) => {
    const more = numberOf(fieldsIn(access.left_out)[list]);
    const sentences = [...itemsIn(access[list]), ...(more ? [`and ${more} more`] : [])];
    return sentences.map((sentence): Line => [`  ${word}: ${textOf(sentence)}`, style]);
  });
}
