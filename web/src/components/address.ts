// The page's state is in the fragment, as in `#/changes/42?q=guest`. So it works below any path
// prefix, and no proxy logs what was searched for.
import { createStore } from '../api/store';
import { isGuarded } from './leave-guard';

const inLocation = (): string => `/${location.hash.replace(/^#?\/?/, '')}`;
const address = createStore(inLocation());

addEventListener('hashchange', () => {
  if (inLocation() === address.get()) return;
  // Back cannot be cancelled, but it can be taken back before the page follows it.
  if (isGuarded()) history.pushState(null, '', `#${address.get()}`);
  else address.set(inLocation());
});

const pathOf = (text: string): string => text.replace(/\?.*/, '');
const searchOf = (text: string): string => text.slice(pathOf(text).length);
const currentPath = (): string => pathOf(address.get());
const currentSearch = (): string => searchOf(address.get());

/** Within a view, an address without a `?` keeps the filters and the page. */
export function navigate(to: string, { replace = false } = {}): void {
  const sameView = to.split('/')[1] === currentPath().split('/')[1];
  const next = (sameView && !to.includes('?') ? to + currentSearch() : to).replace(/\?$/, '');
  if (next === address.get()) return;
  history[replace ? 'replaceState' : 'pushState'](null, '', `#${next}`);
  address.set(inLocation());
}

/** The router's location hook. */
export function usePath(): [string, typeof navigate] {
  return [pathOf(address.use()), navigate];
}
usePath.hrefs = (href: string): string => `#${href}`;

export function useSearch(): string {
  return searchOf(address.use());
}

export function editSearch(edit: (params: URLSearchParams) => void, replace = false): void {
  const params = new URLSearchParams(currentSearch());
  edit(params);
  navigate(`${currentPath()}?${params}`, { replace });
}
