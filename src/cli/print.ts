import stringWidth from 'string-width';
import table from 'text-table';
import { type Fields, isFields } from '../common/json.js';
import { printable } from '../common/text/printable.js';
import type { OutputOptions } from './options.js';

export function printLine(text = ''): void {
  process.stdout.write(`${printable(text)}\n`);
}

export function printJson(value: unknown): void {
  printLines(JSON.stringify(value, null, 2));
}

/** Prints a list of records as a table and a record as its fields, or either as JSON. */
export function print(value: unknown, { json }: OutputOptions, columns?: readonly string[]): void {
  if (json) printJson(value);
  else if (isRecordList(value)) printRecords(value, columns);
  else if (isFields(value)) printFields(value, columns);
  else printLine(cell(value));
}

function printRecords(records: readonly Fields[], columns?: readonly string[]): void {
  if (records.length === 0) return printLine('(none)');
  const keys = columns ?? [...new Set(records.flatMap((record) => Object.keys(record)))];
  printTable([
    keys.map((key) => printable(key.toUpperCase())),
    ...records.map((record) => keys.map((key) => cell(record[key]))),
  ]);
}

function printFields(record: Fields, columns?: readonly string[]): void {
  const entries = Object.entries(record).filter(([, value]) => value !== undefined);
  const lists = entries.filter(([, value]) => isRecordList(value) && value.length > 0);
  const rest = entries.filter((entry) => !lists.includes(entry));
  if (rest.length > 0) printTable(rest.map(([key, value]) => [printable(key), cell(value)]));
  for (const [key, records] of lists) {
    printLines(`\n${printable(key)}:`);
    printRecords(records as Fields[], columns);
  }
}

function printTable(rows: string[][]): void {
  printLines(table(rows, { stringLength: stringWidth }));
}

function printLines(text: string): void {
  const lines = text.split('\n').map((line) => printable(line.trimEnd()));
  process.stdout.write(`${lines.join('\n')}\n`);
}

function cell(value: unknown): string {
  if (value === null || value === undefined) return '';
  if (Array.isArray(value)) return value.map(cell).join(', ');
  return printable(typeof value === 'string' ? value : JSON.stringify(value));
}

function isRecordList(value: unknown): value is Fields[] {
  return Array.isArray(value) && value.every(isFields);
}
