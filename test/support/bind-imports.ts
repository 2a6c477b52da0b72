import type { Plugin } from 'vite';

/** All but `src/mcp`, where a test spies on an export. */
const SOURCES = /\/src\/(?!mcp\/).*\.ts$/;
const NAMED_IMPORT = /^import \{([^}]+)\} from ("[^"]+");$/gm;

/**
 * Vitest calls a getter at each use of an imported name, which slows the inner loops. This reads
 * each name once. It needs sources without import cycles, and hides from these files a spy that a
 * test puts on another module's export.
 */
export const bindImports: Plugin = {
  name: 'bind-imports',
  enforce: 'post',
  transform(code, id) {
    if (!SOURCES.test(id)) return undefined;
    const bound = code.replaceAll(NAMED_IMPORT, (_, names: string, source: string, at: number) => {
      const fields = names.replaceAll(' as ', ': ');
      return `import * as __module${at} from ${source}; const {${fields}} = __module${at};`;
    });
    // Every line keeps its number, so the source map still holds.
    return { code: bound, map: null };
  },
};
