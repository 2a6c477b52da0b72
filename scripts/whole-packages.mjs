const PREFIX = '\0whole:';

/**
 * A bundler plugin for packages that the server imports in part, and also whole and on demand, as
 * it does for plugins. The whole comes through a module of its own. Otherwise the package's index
 * would need every export, and each start would load them all.
 */
export function wholePackages(names) {
  return {
    name: 'whole-packages',
    resolveDynamicImport: (id) => (names.includes(id) ? `${PREFIX}${id}` : null),
    load: {
      filter: { id: new RegExp(`^${PREFIX}`) },
      handler: (id) => `export * from '${id.slice(PREFIX.length)}';`,
    },
  };
}
