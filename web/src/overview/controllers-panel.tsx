import { Group } from '@mantine/core';
import { clamp } from 'es-toolkit/math';
import { Router, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { useControllers } from '../api/status';
import { Empty } from '../components/empty';
import { Loaded } from '../components/loaded';
import { Muted } from '../components/muted';
import { Pager } from '../components/pager';
import { Panel } from '../components/panel';
import { SearchBox } from '../components/search-box';
import { useFilters, usePages } from '../components/use-address';
import { countOf, formatNumber } from '../format';
import { type ControllerRow, hasProblem, matches, rowsOf } from './controller-state';
import { ControllerTable } from './controller-table';

const PAGE_SIZE = 25;
/** Fewer are read at a glance. */
const SEARCH_FROM = 6;

export function ControllersPanel(): ReactNode {
  const query = useControllers();
  const [{ q }, setFilters] = useFilters({ q: '' });
  const pages = usePages();
  const all = rowsOf(query.data ?? []);
  const found = all.filter((row) => matches(row, q));
  const lastPage = Math.max(0, Math.ceil(found.length / PAGE_SIZE) - 1);
  // The list may have shrunk since the address was made.
  const page = clamp(pages.positions.length, lastPage);
  const search = (all.length >= SEARCH_FROM || q !== '') && (
    <Group gap="sm" flex="0 1 34rem" fz="sm">
      <Muted>{summaryOf(all)}</Muted>
      <SearchBox
        label="Search controllers"
        value={q}
        onChange={(text) => setFilters({ q: text })}
      />
    </Group>
  );

  return (
    <Panel title="Controllers" actions={search}>
      <Loaded query={query}>
        {() =>
          found.length > 0 ? (
            <>
              <ControllerTable
                rows={found.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE)}
                query={query}
              />
              <Pager
                trail={{ ...pages, positions: pages.positions.slice(0, page) }}
                next={page < lastPage ? String(page + 2) : undefined}
                labels={['Previous', 'Next']}
              />
            </>
          ) : all.length > 0 ? (
            <Empty icon={SearchX} title="No controllers match">
              Search by name, host, site, version or state.
            </Empty>
          ) : (
            <Empty icon={Router} title="No controllers">
              This token's scope reaches none.
            </Empty>
          )
        }
      </Loaded>
    </Panel>
  );
}

function summaryOf(rows: readonly ControllerRow[]): string {
  const problems = rows.filter(hasProblem).length;
  const unchecked = rows.filter(({ reachable }) => reachable === undefined).length;
  return [
    countOf(rows.length, 'controller'),
    problems > 0 && `${formatNumber(problems)} with a problem`,
    unchecked > 0 && `${formatNumber(unchecked)} not checked yet`,
  ]
    .filter(Boolean)
    .join(', ');
}
