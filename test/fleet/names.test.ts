import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { isCalled, nameConsoles, slugOf } from '../../src/unifi/fleet/console-names.js';

describe("a cloud console's name", () => {
  it.each([
    ['  Acme  Dental ', 'acme-dental'],
    ["Müller's Café / 2", 'mullers-cafe-2'],
    ['a|!*@b', 'a-b'],
    ['../..', ''],
    ['東京', ''],
  ])('of %j is %j', (title, slug) => expect(slugOf(title)).toBe(slug));

  it('is plain, new and unique, whatever the titles', () => {
    const title = fc.oneof(
      fc.string({ unit: 'binary', maxLength: 80 }),
      fc.constantFrom('Acme', 'ACME!', 'Default', '*', 'constructor', '__proto__', ''),
    );
    const property = fc.property(fc.array(title), fc.array(title), (earlier, later) => {
      const consoles = (titles: string[]) =>
        titles.map((title, id) => ({ title, hostId: `${id}` }));
      const old = [...nameConsoles(consoles(earlier), []).values()];
      // The newcomers also try the names that were given.
      const all = [...old, ...nameConsoles(consoles([...later, ...old]), old).values()];
      expect(new Set(all).size).toBe(2 * earlier.length + later.length);
      for (const name of all) expect(name).toMatch(/^(?!default$)[a-z\d][a-z\d-]{0,44}$/);
    });
    fc.assert(property, { seed: 19 });
  });

  it('goes to neither of two consoles that want it', () => {
    const names = nameConsoles(
      ['1', '2'].map((hostId) => ({ hostId, title: 'UDM Pro' })),
      [],
    );
    for (const name of names.values()) expect(name).toMatch(/^udm-pro-[\da-f]{4}$/);
  });

  it("does not let it into a list that holds another console's id", () => {
    const hostId = `${'AB12'.repeat(15)}:77`;
    expect(isCalled(hostId.toLowerCase(), { name: 'acme', hostId })).toBe(true);
    expect(isCalled(hostId, { name: slugOf(hostId), hostId: 'other' })).toBe(false);
  });
});
