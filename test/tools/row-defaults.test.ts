import { expect, it } from 'vitest';
import { atOnce } from '../../src/common/async/pausable.js';
import { ListArgs } from '../../src/index.js';
import { pageOf } from '../../src/tools/exit/page.js';

const rowDefaults = { negated: false, ports: [] };
const tool: any = { name: 'list_rules', argsClass: ListArgs, rows: ['id', 'sides'], rowDefaults };
const sides = [
  { negated: false, ports: [53] },
  { negated: true, ports: [] },
];
const rowsFor = (args = {}, wholeRecords = false) =>
  atOnce(pageOf(tool, [{ id: 'a', sides }], { controller: 'default', ...args }, wholeRecords))
    .value;

it('leaves default values out of default rows, at any depth', () => {
  expect(rowsFor()).toEqual([{ id: 'a', sides: [{ ports: [53] }, { negated: true }] }]);
});

it('keeps them in fields that were asked for, and with full detail', () => {
  expect(rowsFor({ fields: ['sides'] })).toEqual([{ sides }]);
  expect(rowsFor({}, true)).toEqual([{ id: 'a', sides }]);
});
