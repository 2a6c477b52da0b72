const EAGER = /const ENTRY_LIST_TYPES = (\[[^\]]*\]);([^]*?)ENTRY_LIST_TYPES(?=\.find)/;

/**
 * A bundler plugin. Nest's logger lists `Headers` and `FormData` as it loads, for which Node loads
 * all of `fetch`: about 15 ms of each start. This moves the list to the one place that uses it.
 */
export const lazyFetch = {
  name: 'lazy-fetch',
  transform: {
    filter: { id: /@nestjs[\\/]common[\\/].*redact\.util\.js$/ },
    handler(code) {
      const lazy = code.replace(EAGER, '$2$1');
      return lazy.includes('ENTRY_LIST_TYPES') ? null : lazy;
    },
  },
};
