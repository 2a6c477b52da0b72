/** A list for a sentence, such as `A, B, C and 4 more`. */
export function someOf(names: readonly string[], most = 10): string {
  const more = names.length > most ? ` and ${names.length - most} more` : '';
  return names.slice(0, most).join(', ') + more;
}
