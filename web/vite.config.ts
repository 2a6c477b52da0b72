import { defineConfig } from 'vite';

export default defineConfig({
  base: './',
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
