/** Lowest first. A folder imports its own layer and those before it, never one after. */
const layers = [
  ['common'],
  ['config', 'field-rules'],
  ['store', 'simulator'],
  ['unifi'],
  ['audit'],
  ['auth'],
  ['changes'],
  ['tools'],
  ['resources'],
  ['plugins'],
  ['http', 'mcp', 'rest', 'ui'],
  ['cli', 'testing'],
];

/** The same for the subjects in src/modules/network. */
const subjects = [
  ['addresses'],
  ['core', 'model'],
  ['clients'],
  ['networks'],
  ['devices'],
  ['wan', 'wifi', 'hotspot', 'system'],
  ['firewall'],
  ['traffic'],
  ['reachability'],
  ['monitoring'],
  ['threats'],
  ['diagnosis'],
  ['workflows'],
];

const NETWORK = 'src/modules/network';
const PURE = `^${NETWORK}/(model|addresses)/`;
const JSON_HELPERS =
  '^src/common/(json|memoize-weakly|async/pausable|text/(name-text|printable|some-of))\\.ts$';

const folders = (names, root = 'src') => `^${root}/(${names.join('|')})/`;

module.exports = {
  forbidden: [
    ...layers.slice(0, -1).map((layer, index) => ({
      name: `${layer[0]}-imports-downwards`,
      severity: 'error',
      from: { path: folders(layer) },
      to: { path: folders(layers.slice(index + 1).flat()) },
    })),
    ...subjects.flatMap((row, index) =>
      row.map((subject) => ({
        name: `network-${subject}-imports-downwards`,
        severity: 'error',
        from: { path: folders([subject], NETWORK) },
        to: {
          path: `^${NETWORK}/`,
          pathNot: folders([subject, ...subjects.slice(0, index).flat()], NETWORK),
        },
      })),
    ),
    {
      name: 'network-subjects-are-all-listed',
      severity: 'error',
      from: {},
      to: { path: `^${NETWORK}/[^/]+/`, pathNot: folders(subjects.flat(), NETWORK) },
    },
    {
      name: 'network-core-only-through-its-index',
      severity: 'error',
      from: { pathNot: `^${NETWORK}/core/` },
      to: { path: `^${NETWORK}/core/`, pathNot: `^${NETWORK}/core/index\\.ts$` },
    },
    {
      name: 'network-model-has-no-nest-and-no-io',
      comment: 'It takes the JSON helpers from their file, since src/index.ts loads Nest.',
      severity: 'error',
      from: { path: [PURE, JSON_HELPERS] },
      to: { pathNot: [PURE, JSON_HELPERS, 'node_modules/(es-toolkit|ipaddr\\.js)/'] },
    },
    {
      name: 'modules-use-only-the-two-entries',
      severity: 'error',
      from: { path: '^src/modules/([^/]+)/', pathNot: PURE },
      to: {
        path: '^src/',
        pathNot: [
          '^src/(index|internal)\\.ts$',
          '^src/field-rules/index\\.ts$',
          '^src/modules/$1/',
        ],
      },
    },
    {
      name: 'modules-and-simulator-load-on-demand',
      severity: 'error',
      from: { path: '^src/', pathNot: folders(['modules', 'simulator', 'testing']) },
      to: {
        path: folders(['modules', 'simulator']),
        dynamic: false,
        dependencyTypesNot: ['type-only'],
      },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'default'] },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
};
