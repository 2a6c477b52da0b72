import { type Fields, textOf } from '../../../../index.js';
import { foldWords, type Pausable } from '../../../../internal.js';
import { nameOf } from '../../core/index.js';
import { clients } from '../clients.js';

/** The MAC for each name, as `foldWords` writes it. Null where several clients answer to the name. */
export type MacsByName = ReadonlyMap<string, string | null>;

/** Takes every known client, since a name that an offline one shares is not unique. */
export function* indexNames(known: readonly Fields[]): Pausable<MacsByName> {
  const macs = new Map<string, string | null>();
  for (const client of known) {
    const mac = textOf(client.mac);
    for (const name of namesOf(client))
      macs.set(name, macs.has(name) && macs.get(name) !== mac ? null : mac);
    yield;
  }
  return macs;
}

export function namesOf(client: Fields): string[] {
  return [nameOf(clients, client), ...(clients.otherNames?.(client) ?? [])]
    .map((name) => foldWords(textOf(name)))
    .filter(Boolean);
}
