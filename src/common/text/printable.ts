// Control characters, line separators and the marks that reorder text.
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/** Text that stays one plain line on a terminal, whatever a device or client put in it. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, unicodeEscape);
}

export function unicodeEscape(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
