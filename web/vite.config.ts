import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { defineConfig, type Plugin } from 'vite';

/** Vite lists the licences of scripts, but not of the fonts that a style sheet names. */
const fontLicenses: Plugin = {
  name: 'font-licenses',
  generateBundle() {
    for (const font of ['inter', 'jetbrains-mono']) {
      const path = createRequire(import.meta.url).resolve(`@fontsource-variable/${font}/LICENSE`);
      this.emitFile({ type: 'asset', fileName: `license-${font}.txt`, source: readFileSync(path) });
    }
  },
};

export default defineConfig({
  base: './',
  plugins: [fontLicenses],
  build: {
    outDir: '../dist/web',
    emptyOutDir: true,
    // The first versions with CSS `light-dark()`.
    target: ['chrome123', 'firefox120', 'safari17.5'],
    // The Content-Security-Policy allows no `data:` URL.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 700,
    license: { fileName: 'licenses.md' },
    rolldownOptions: {
      // The libraries' "use client" is for server rendering, which the page has none of.
      onwarn: (warning, warn) => {
        if (warning.code !== 'MODULE_LEVEL_DIRECTIVE') warn(warning);
      },
    },
    reportCompressedSize: false,
  },
});
