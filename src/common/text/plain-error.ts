// The operator page imports this file, so it imports nothing.

/** What is wrong with a console, for a person. */
export interface Problem {
  readonly label: string;
  readonly text: string;
}

const REQUEST = String.raw`UniFi [A-Z]+ \/\S*`;
const CANNOT_REACH = String.raw`(?:${REQUEST} failed: c|C)annot reach (\S+) \((?:[^()]|\([^()]*\))*\)\.?`;
/** The console's own words, up to the server's advice or the end of a bracket. */
const REST = String.raw`[^]*?(?:\. |\.?$|(?=\)))`;

/** How a console's failures are worded for models and logs, and what a person reads in their place. */
const CONSOLE_FAILURES: readonly (readonly [label: string, wording: string, text: string])[] = [
  [
    'Wrong API key',
    String.raw`${REQUEST} returned 401: .*?(?=Check the API key)`,
    'The console does not accept the API key. ',
  ],
  [
    'Wrong Access token',
    String.raw`${REQUEST} returned 401: .*?(?=Check the Access token)`,
    'The console does not accept the Access token. ',
  ],
  [
    'Sign-in refused',
    String.raw`${REQUEST} returned \d+: .*?(?=Check UNIFI_OS_USERNAME|The account needs two)`,
    'The console refused to sign this server in. ',
  ],
  [
    'Not permitted',
    String.raw`${REQUEST} returned 40[13]: ${REST}`,
    'The console does not permit this. ',
  ],
  ['Wrong cloud key', inCloud('40[13]'), "Ubiquiti's cloud does not accept the key. "],
  ['Error', inCloud(String.raw`\d+`), "Ubiquiti's cloud reported a failure. "],
  ['Untrusted certificate', String.raw`${REQUEST} was not sent\. (?=The certificate)`, ''],
  [
    'No answer',
    String.raw`${REQUEST} timed out: (\S+) did not answer in time\.?`,
    'The console at $1 did not answer in time.',
  ],
  [
    'Cloud unreachable',
    String.raw`${CANNOT_REACH}(?= Check this server's way to the internet)`,
    "Ubiquiti's cloud cannot be reached.",
  ],
  ['Unreachable', CANNOT_REACH, 'The console at $1 cannot be reached.'],
  [
    'Connection lost',
    String.raw`${REQUEST} failed: the (?:connection was lost|reply was cut short) \([^()]*\)\.?`,
    'The connection to the console was lost.',
  ],
  ['Busy', String.raw`${REQUEST} returned (?:429|50[23]): ${REST}`, 'The console is not ready. '],
  ['Error', String.raw`${REQUEST} returned 5\d\d: ${REST}`, 'The console had an internal error. '],
  ['Error', String.raw`${REQUEST} returned [13]\d\d: `, 'The console answered with '],
  ['Error', String.raw`${REQUEST} returned 2\d\d: (?=an? )`, 'The console answered with '],
  ['Error', String.raw`${REQUEST} returned \d+:? ?`, 'The console refused: '],
  ['Error', REQUEST, 'The request to the console'],
];

const RULES = CONSOLE_FAILURES.map(([label, wording, text]) => ({
  label,
  pattern: new RegExp(wording, 'g'),
  text,
}));

/** What only a model can use. */
const FOR_MODELS: readonly (readonly [RegExp, string])[] = [
  [/What now exists is under 'current'; undo_change takes it back\./g, 'It can be undone.'],
  [/until undo_change takes it back/g, 'until it is undone'],
  [/,? or stop it with withdraw_change/g, ' or stop it'],
  [/ is now \[?"[\da-f-]{24,36}"[^ ;]*?(?=, |;|\.)/g, ' changed'],
  [/ with (?:dry_run\b|(?:create|update|set)_[a-z_]+(?=\.))/g, ''],
  [/ \((?:(?:list|get)_\w+(?:, )?)+\)/g, ''],
  [/\bCall \d+ \(\w+\): (?=Step \d)/g, ''],
  [/ wrote this too, and is still undone at /g, ' wrote this too, and will still be undone at '],
  [/confirms how \w+ writes/g, 'confirms how this is written'],
  [/\b(an |its )?undo_at\b/g, '$1end time'],
];

const TOOL_VERBS =
  'get|list|create|update|delete|set|apply|undo|keep|withdraw|confirm|restore|backup|export|check|toggle|reorder|rotate|upgrade';
/** A quoted name is a person's own, and is matched only so that it stays as it is. */
const TOOL_NAME = new RegExp(
  String.raw`(?<!\w)'[^']*'|"[^"]*"|\b((?:${TOOL_VERBS})_[a-z_]+)\b`,
  'g',
);

/**
 * An error or warning without request paths, system codes and tool names. It works on the text,
 * because that is all that the journal and the audit log keep of an error.
 */
export function plainError(message: string): string {
  let text = message;
  for (const rule of RULES) text = text.replace(rule.pattern, rule.text);
  for (const [pattern, words] of FOR_MODELS) text = text.replace(pattern, words);
  return text
    .replace(/\. ?\)/g, ')')
    .replace(/\b[a-z]\w*_\w+(?= is now | changed\b)/g, (field) =>
      spaced(field.replace(/^x_|_ids?$/g, '')),
    )
    .replace(/\bapi\.err\.([\w.-]*\w)/g, (_, code: string) => spaced(code))
    .replace(TOOL_NAME, (whole, tool?: string) => (tool ? `“${spaced(tool)}”` : whole))
    .trimEnd();
}

/** Tells a wrong key from a console that is away. */
export function problemOf(message: string): Problem {
  const label = RULES.find(({ pattern }) => message.search(pattern) >= 0)?.label ?? 'Error';
  return { label, text: plainError(message) };
}

function inCloud(status: string): string {
  return String.raw`${REQUEST} failed in Ubiquiti's cloud, with ${status} \(.*?\)\. `;
}

function spaced(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[_.-]/g, ' ')
    .toLowerCase();
}
