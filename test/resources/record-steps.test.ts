import { describe, expect, it, vi } from 'vitest';
import {
  createRecordStep,
  deleteRecordStep,
  provideResources,
  type Resource,
} from '../../src/index.js';

const record = { id: '1', name: 'Lab' };
const create = async () => '1';
const remove = async () => {};
const groups = (writes: object, tools: object = { create: 'add', delete: 'drop' }): Resource => ({
  kind: 'assets.group',
  type: 'group',
  noun: 'group',
  tools,
  at: { ids: ['id'], list: async () => [record], ...writes },
});

describe.each([
  ['create', createRecordStep, { create }, 'at.create', 'delete'],
  ['delete', deleteRecordStep, { remove }, 'at.remove', 'create'],
])('a %s step', (action, stepOf, ownWrite, field, undo) => {
  it('is undoable only if the resource has the opposite write', () => {
    expect(stepOf(groups({ create, remove }), record).irreversible).toBeUndefined();
    expect(stepOf(groups(ownWrite), record).irreversible).toContain(`cannot ${undo}`);
  });

  it('is refused as it is planned, with the field that its resource lacks', () => {
    expect(() => stepOf(groups({}), record)).toThrow(`has no ${field}`);
    expect(() => stepOf(groups(ownWrite, {}), record)).toThrow(`has no tools.${action}`);
    const unreadable = groups({ create, remove, list: undefined });
    expect(() => stepOf(unreadable, record)).toThrow('has no at.list or at.read');
  });
});

describe('a record without the id that its resource names', () => {
  const unifi = {} as any;
  const handlerOf = (resource: Resource) => new (provideResources(resource)[0]!)();
  const others = [{ name: 'Office' }, { name: 'Store' }];

  it.each([
    ['in a list without ids', others],
    ['beside records that have one', [record, ...others]],
  ])('is not deleted in place of another, %s', async (_, records) => {
    const remove = vi.fn();
    const resource = groups({ list: async () => records, remove });
    const write = handlerOf(resource).write(deleteRecordStep(resource, others[1]!), unifi);
    await expect(write).rejects.toThrow("A listed group has no 'id'");
    expect(remove).not.toHaveBeenCalled();
  });

  it('stops a create, which could be neither read back nor undone', async () => {
    const resource = groups({ list: async () => others, create });
    const before = handlerOf(resource).lookalikes!(createRecordStep(resource, record), unifi);
    await expect(before).rejects.toThrow("A listed group has no 'id'");
  });
});
