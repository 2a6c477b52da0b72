/** How consoles write a MAC. */
export const USUAL_MAC = /^[0-9a-f]{2}(:[0-9a-f]{2}){5}$/i;
const SPELLINGS = [
  /^[0-9a-f]{12}$/,
  /^[0-9a-f]{1,2}([:\-. ][0-9a-f]{1,2}){5}$/,
  /^[0-9a-f]{4}([:\-.][0-9a-f]{4}){2}$/,
  /^[0-9a-f]{6}[:-][0-9a-f]{6}$/,
];

/** A MAC in any common spelling as `aa:bb:cc:00:11:22`, or undefined if it is not one. */
export function parseMac(text: string): string | undefined {
  const typed = text.trim().toLowerCase();
  if (USUAL_MAC.test(typed)) return typed;
  if (!SPELLINGS.some((spelling) => spelling.test(typed))) return undefined;
  const digits = typed
    .split(/[:\-. ]/)
    .map((group) => group.padStart(2, '0'))
    .join('');
  return digits.replace(/..(?!$)/g, '$&:');
}
