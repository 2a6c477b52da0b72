type Row = Readonly<Record<string, string | number>>;

const figures = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

export const figure = (value: number): string => figures.format(value);
export const times = (ratio: number): string => `${ratio.toFixed(1)}x`;

/** Prints Markdown, ready for docs/performance.md. */
export function printTable(title: string, rows: readonly Row[]): void {
  const columns = Object.keys(rows[0] ?? {});
  const cell = (value: Row[string] = ''): string =>
    typeof value === 'number' ? figure(value) : value;
  const lines = [
    columns,
    columns.map(() => '---'),
    ...rows.map((row) => columns.map((column) => cell(row[column]))),
  ];
  console.log(`\n### ${title}\n\n${lines.map((line) => `| ${line.join(' | ')} |`).join('\n')}`);
}
