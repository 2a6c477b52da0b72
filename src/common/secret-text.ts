// Finds secrets in free text. Each pattern reads a character a bounded number of times.

/** A whole segment of a path that is too long for a word, and has a digit. */
const PATH_TOKEN = '(?=[\\w-]{0,255}\\d)[\\w-]{16,255}(?=[/?#"\\s]|$)';
const PATH_TOKENS = new RegExp(`(?<=/)${PATH_TOKEN}`, 'g');
/** The name of a page, such as `welcome-to-harbour-2027`. */
const SLUG = /^(?:(?:[A-Z]?[a-z]{1,15}|v?\d{1,4})(?:[_-]|$))+$/;

/** A host, with or without a scheme, and what follows it. A subnet is none, even if mistyped. */
const ADDRESS =
  /^(\s*(?:\w{1,16}:\/\/[^\s/?#]{1,600}|[^\s/?#]{1,600}(?:\.[a-z]{2,63}(?::\d{1,5})?|(?:\.\d{1,3}){3}(?::\d{1,5})?(?!\/[\d.]{1,15}(?![\w/?#.-])))))([/?#]\S.*)/is;

/** Secrets that can be told by their form or by their place in an address. */
const SECRET_FORM = new RegExp(
  [
    '-----BEGIN [A-Z0-9 ]{0,40}(?:PRIVATE KEY|Static key V1)-----[^]*?(?:-----END [A-Z0-9 ]{0,40}-----|$)',
    '(?<=rtsps?://[^/\\s]{1,255}/)\\S+',
    // user:password@host. What looks like a port is no password.
    '(?<=://[^/\\s:[]{0,255}:)(?!\\d+[/?#"])[^\\s"]{1,255}(?=@)',
    '(?<=[\\w.%+-]:)[^\\s/:"]{1,255}(?=@[\\w.-]{1,255}(?::\\d{1,5})?/)',
    // A token in place of the user or of the query, or in the path of a dynamic DNS update.
    '(?<=://)[\\w.~-]{16,255}(?=@[^\\s:/]{1,255}(?:[/\\s]|$))',
    '(?<=\\w\\?(?:q=)?)[\\w%+-]{16,255}={0,2}(?=[&\\s]|$)',
    '(?<=afraid\\.org/u/)[^/\\s]+',
    `(?<=\\.[a-z]{2,63}/(?:\\w{1,16}/)?update/(?:[\\w.%-]{1,255}/)?)${PATH_TOKEN}`,
  ].join('|'),
  'gi',
);
/** Most text is a name, an address or a MAC, which these cheap tests pass over. */
const MAY_HOLD_FORM = /-----|[@?]|:\/\/|\/u(?:pdate)?\//;
const MAY_ASSIGN = /[:=](?<=(?:[a-z]{3}|pw)[\\"' \t]{0,9}[:=])/i;
const MAY_HOLD_SECRET = new RegExp(`${MAY_HOLD_FORM.source}|${MAY_ASSIGN.source}`, 'i');

/** The end of a name that may be a secret's, and the sign that assigns to it. */
const ASSIGNMENT =
  /(pass(?:phrase|word|wd|code)?|pwd?|secret|psk|token|key|auth|sig(?:nature)?|hash|pin_code)(\\{0,4}["'])?[ \t]{0,4}([:=])[ \t]*/gi;
/** These may hold spaces, so nothing shows where one ends before its line does. */
const PHRASE_NAME = /(?:pass(?:phrase|word|wd|code)|pwd|secret|psk|pre_?shared_?key)$/i;
const TOKEN_NAME = /(?:token|pin_code|(?:api|private|auth|access)[_-]?key|^x_\w+key)$/i;
const MAX_NAME_LENGTH = 64;

const QUOTED = /"[^"\\]*(?:\\[^][^"\\]*){0,1000}"(?![^\s,;&)}\].])|'[^']*'(?![^\s,;&)}\].])/y;
const REST_OF_PHRASE = /[^\r\n]+?(?=&[\w.-]{1,64}=|[\r\n]|$)/y;
const REST_OF_TOKEN = /[^\s&]+/y;
/** JSON's words for no value, and a mask that is there already. */
const NO_SECRET =
  /(?:null|true|false)[ \t]*(?:[,}\r\n]|$)|(?:\[REDACTED\]|\*\*\*)(?![^\s,;&)}\]."'])/y;

/** Only these openings count: any other words may be the passphrase itself. */
const REMARK =
  /(?:too (?:short|long|weak|simple|easy|old)|(?:must|should|cannot) (?:be|have|not)|not (?:set|valid|given|allowed|\w+ enough)|at (?:least|most)|it is (?:too|not))(?![^\s,.;])|(?:required|missing|expired|invalid)(?=[\r\n]|[,.;]?$|[,.;]\s)/iy;

/** `text` with every secret that can be told in it replaced by `mask`. */
export function maskSecretText(text: string, mask: string): string {
  if (!MAY_HOLD_SECRET.test(text)) return text;
  const masked = MAY_HOLD_FORM.test(text) ? text.replace(SECRET_FORM, mask) : text;
  return MAY_ASSIGN.test(masked) ? maskAssignments(masked, mask) : masked;
}

/** The start of an address up to its host, and its path and query. Undefined if it has neither. */
export function splitAddress(text: string): { host: string; path: string } | undefined {
  const [, host, path] = ADDRESS.exec(text) ?? [];
  return host && path ? { host, path } : undefined;
}

/** What may be a token in the path of an address, as in a webhook's. */
export function pathTokensIn(text: string): string[] {
  const segments = (text.includes('/') && splitAddress(text)?.path.match(PATH_TOKENS)) || [];
  return segments.filter((segment) => !SLUG.test(segment));
}

/** Whether a colon begins a remark on a secret, as in "Wrong passphrase: too short", not its value. */
export function isRemark(text: string, valueStart: number): boolean {
  return matchAt(REMARK, text, valueStart) !== '';
}

function maskAssignments(text: string, mask: string): string {
  let masked = '';
  let position = 0;
  for (const assignment of text.matchAll(ASSIGNMENT)) {
    if (assignment.index < position) continue;
    const start = assignment.index + assignment[0].length;
    const value = secretAssignedBy(assignment, start);
    if (value === '') continue;
    masked += text.slice(position, start) + mask;
    position = start + value.length;
  }
  return masked + text.slice(position);
}

/** The value that begins at `start`, or nothing if it is no secret. */
function secretAssignedBy(assignment: RegExpExecArray, start: number): string {
  const { input: text, index, 1: ending = '', 3: sign } = assignment;
  const nameEnd = index + ending.length;
  const [, before, name = ''] = /(^|[^\w-])([\w-]*)$/.exec(leadUpTo(text, nameEnd)) ?? [];
  const isPhrase = PHRASE_NAME.test(name);
  // Short names such as `key` mean a secret only in an address.
  const isParameter = sign === '=' && (before === '?' || before === '&');
  if (!isPhrase && !isParameter && !TOKEN_NAME.test(name)) return '';
  if (matchAt(NO_SECRET, text, start)) return '';
  if (sign === ':' && isRemark(text, start)) return '';
  const opensQuote = /["'\\]/.test(text.charAt(start));
  const rest = isPhrase || opensQuote ? REST_OF_PHRASE : REST_OF_TOKEN;
  return (
    matchAt(QUOTED, text, start) ||
    (text[start] === '&' && isParameter ? '' : matchAt(rest, text, start))
  );
}

function leadUpTo(text: string, end: number): string {
  return text.slice(Math.max(0, end - MAX_NAME_LENGTH), end);
}

function matchAt(sticky: RegExp, text: string, index: number): string {
  sticky.lastIndex = index;
  return sticky.exec(text)?.[0] ?? '';
}
