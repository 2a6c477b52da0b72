import type { Node } from './topology.js';

/** Mermaid refuses to draw more edges than this, and each node has at most one. */
export const MAX_EDGES = 500;

/**
 * All but letters, digits, inner hyphens and spaces. Mermaid reads `direction TB` as a statement
 * even between quotes, so the space after that word goes too.
 */
const SYNTAX = /[^\p{L}\p{M}\p{N} -]|^[ -]|(?<=direction) /gu;

/** A flowchart in which names are only ever labels. */
export function mermaidOf(nodes: readonly Node[]): string {
  const ids = new Map(nodes.map(({ mac }, index) => [mac, `n${index}`]));
  const lines = nodes.map((node, index) => {
    const shape = node.type === 'client' ? `("${labelOf(node)}")` : `["${labelOf(node)}"]`;
    const parent = ids.get(node.parent ?? '');
    return `${parent ? `${parent} ${arrowOf(node)} ` : ''}n${index}${shape}`;
  });
  return ['flowchart LR', ...lines].join('\n');
}

function arrowOf({ wireless, port }: Node): string {
  if (wireless) return '-.-';
  return port === undefined ? '---' : `---|port ${port}|`;
}

function labelOf({ name, mac, offline, clients }: Node): string {
  const text = (name || mac).replace(/[\p{Cc}\p{Cs}]/gu, ' ');
  return [
    text.replace(SYNTAX, (character) => `#${character.codePointAt(0)};`) || 'unnamed',
    offline && 'offline',
    clients && `${clients} ${clients === 1 ? 'client' : 'clients'}`,
  ]
    .filter(Boolean)
    .join('<br>');
}
