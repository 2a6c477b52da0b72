/** A list for a sentence, such as `A, B, C and 4 more`. */
export function someOf(names: readonly string[], most = 10): string {
  const more = names.length > most ? ` and ${names.length - most} more` : '';
  return names.slice(0, most).join(', ') + more;
}

/** The first items, and then one that counts the rest, such as `and 4 more`. */
export function firstOf(items: readonly string[], most: number, leftOut = 0): string[] {
  const more = Math.max(items.length - most, 0) + leftOut;
  return [...items.slice(0, most), ...(more > 0 ? [`and ${more} more`] : [])];
}
