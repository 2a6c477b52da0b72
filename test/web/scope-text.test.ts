import { expect, it } from 'vitest';
import { levelOf, withLevel } from '../../web/src/tokens/scope-text.js';

it.each([
  ['', 'None'],
  ['protect', 'None'],
  [' Network.Read | admin', 'Read'],
  ['network|!network/delete_*', 'Full'],
  ['network@branch', undefined],
  ['network.read|network/block_client', undefined],
  ['*.read', undefined],
])('the picker reads %j as the level %s of network', (scope, level) => {
  expect(levelOf(scope, 'network')).toBe(level);
});

it("the picker replaces a module's grants, and keeps denials and other modules", () => {
  const scope = 'network.read|network/block_client|!network/update_wlan|protect@branch';
  expect(withLevel(scope, 'network', 'Write')).toBe(
    '!network/update_wlan|protect@branch|network.write',
  );
});
