import { mapValues } from 'es-toolkit/object';
import { editSearch, useSearch } from './address';

/** Each filter's default, or its choices with the default first. */
type FilterSpec = Readonly<Record<string, string | readonly string[]>>;

export type Filters<Spec> = {
  readonly [Name in keyof Spec]: Spec[Name] extends readonly (infer Choice)[] ? Choice : string;
};

type SetFilters<Spec> = (changes: { [Name in keyof Spec]?: Filters<Spec>[Name] | null }) => void;

export interface Trail {
  /** Where each page after the first began. */
  readonly positions: readonly string[];
  readonly set: (positions: readonly string[]) => void;
}

/** Filters that are kept in the address. Changing one goes back to the first page. */
export function useFilters<const Spec extends FilterSpec>(
  spec: Spec,
): [Filters<Spec>, SetFilters<Spec>] {
  const params = new URLSearchParams(useSearch());
  const choicesOf = (name: keyof Spec): readonly string[] => [spec[name] ?? ''].flat() as string[];
  const filters = mapValues(spec, (rule, name) => {
    const value = params.get(String(name));
    const valid = value !== null && (typeof rule === 'string' || rule.includes(value));
    return valid ? value : choicesOf(name)[0];
  });
  const set: SetFilters<Spec> = (changes) => {
    // Back leaves a search in one step, however often the typing paused.
    const refinesSearch = params.has('q') && Boolean(changes.q) && changes.q !== params.get('q');
    editSearch((next) => {
      next.delete('page');
      for (const [name, value] of Object.entries(changes)) {
        put(next, name, value === choicesOf(name)[0] ? null : (value as string | null));
      }
    }, refinesSearch);
  };
  return [filters as Filters<Spec>, set];
}

/** One value in the address that leaves the page alone, such as the entry that is open. */
export function useParam(name: string): [string | null, (value: string | null) => void] {
  const value = new URLSearchParams(useSearch()).get(name);
  return [value, (next) => editSearch((params) => put(params, name, next))];
}

/** The pages that were turned, for a `Pager`. */
export function usePages(): Trail {
  return {
    positions: new URLSearchParams(useSearch()).getAll('page'),
    set: (positions) =>
      editSearch((params) => {
        params.delete('page');
        for (const position of positions) params.append('page', position);
      }),
  };
}

function put(params: URLSearchParams, name: string, value: string | null | undefined): void {
  if (value) params.set(name, value);
  else params.delete(name);
}
