import { range } from 'es-toolkit/math';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { readYaml } from '../../src/common/yaml.js';

const read = (text: string) => readYaml(text, (problem) => new Error(problem));
/** Each entry takes three lines. */
const entries = (count: number) =>
  range(count)
    .map((n) => `  # ${n}\n  - name: ${n === 3 ? '&third ' : ''}n${n}\n    ports: [${n}]\n`)
    .join('');

describe('a YAML file with long sections, which is composed in parts', () => {
  const text = `---\nfirst: &all\n${entries(450)}  - *third\nshort: [a]\nsecond:\n${entries(201)}copy: *all\n`;

  it('gives what the library gives for the whole, and knows the line of each entry', () => {
    const { value, document, lineAt } = read(text);
    expect(value).toEqual(parse(text, { schema: 'failsafe' }));
    const lineOf = (n) => lineAt((document.getIn(['first', n], true) as any).range[0]);
    expect([0, 100, 449].map(lineOf)).toEqual([4, 304, 1351]);
  });

  it('names its first fault, in whichever part that is', () => {
    const twice = (file: string, n: number) => file.replace(`ports: [${n}]`, 'name: again');
    expect(() => read(twice(twice(text, 150), 449))).toThrow('at line 455 (duplicate key)');
    expect(() => read(twice(text, 449))).toThrow('at line 1352 (duplicate key)');
  });

  it('counts the whole section when an alias copies it', () => {
    const copies = range(60).map((n) => `copy${n}: *all\n`);
    expect(() => read(text + copies.join(''))).toThrow('copies come to over');
  });
});
