import { Group, Stack } from '@mantine/core';
import { countBy, sortBy } from 'es-toolkit/array';
import { type ReactNode, useMemo } from 'react';
import { ACCESS_MAX_AGE_MS, type AccessMatrix, useAccessMatrix } from '../api/access';
import { DetailDrawer } from '../components/detail-drawer';
import { Loaded } from '../components/loaded';
import { Notice } from '../components/notice';
import { Panel } from '../components/panel';
import { SearchBox } from '../components/search-box';
import { useFilters, useParam } from '../components/use-address';
import { Verdict } from '../components/verdict';
import { countOf } from '../format';
import { Answer } from './answer';
import { Folded } from './folded';
import { Matrix } from './matrix';
import { NetworkPicker, useChosenNetworks } from './network-picker';
import { VERDICTS } from './verdicts';

const MAX_UNFILTERED = 12;

export function MatrixPanel({ controller }: { controller: string }): ReactNode {
  const query = useAccessMatrix(controller, useChosenNetworks()[0]);
  const [open, setOpen] = useParam('cell');
  const [from, to] = open?.split(' ') ?? [];
  const { data } = query;
  const nameOf = (ref: string): string => data?.ends.find((end) => end.ref === ref)?.name ?? '…';
  const unknown = useMemo(() => (data ? unknownIn(data) : 0), [data]);
  return (
    <Panel
      title="Who reaches whom"
      actions={
        data && (
          <Verdict tone={unknown ? 'warn' : 'neutral'} query={query} maxAgeMs={ACCESS_MAX_AGE_MS}>
            {unknown ? countOf(unknown, 'unknown cell') : countOf(data.ends.length - 2, 'network')}
          </Verdict>
        )
      }
    >
      <NetworkPicker choices={data?.choices} />
      <Loaded query={query}>
        {(matrix) => (
          <Stack p="md" gap="sm">
            {matrix.note && <Notice tone="warn">{matrix.note}</Notice>}
            <Picture matrix={matrix} onOpen={setOpen} />
            <Folded title="What this takes for granted" lines={matrix.assumed} />
          </Stack>
        )}
      </Loaded>
      {from && to && (
        <DetailDrawer title={`From ${nameOf(from)} to ${nameOf(to)}`} onClose={() => setOpen(null)}>
          <Answer controller={controller} question={{ from, to }} />
        </DetailDrawer>
      )}
    </Panel>
  );
}

function Picture(props: { matrix: AccessMatrix; onOpen: (cell: string) => void }): ReactNode {
  const { ends, cells, grid } = props.matrix;
  const [{ rows, columns }, set] = useFilters({ rows: '', columns: '' });
  const isLarge = ends.length > MAX_UNFILTERED;
  // The internet and the gateway come first, where a wide matrix does not hide them.
  const places = sortBy(
    ends.map((end, place) => ({ ...end, place })),
    [({ ref }) => Number(ref.startsWith('network:'))],
  );
  const named = (text: string): typeof places =>
    places.filter(({ name }) => !isLarge || name.toLowerCase().includes(text.toLowerCase()));
  const [sources, targets] = [named(rows), named(columns)];
  const drawn = cells.map(({ verdict, detail }) => ({ mark: VERDICTS[verdict], detail }));
  return (
    <>
      {isLarge && (
        <Group gap="xs">
          <SearchBox
            label="Only rows named"
            value={rows}
            onChange={(text) => set({ rows: text })}
          />
          <SearchBox
            label="Only columns named"
            value={columns}
            onChange={(text) => set({ columns: text })}
          />
        </Group>
      )}
      <Matrix
        label="Access matrix"
        sources={sources.map(({ name }) => name)}
        targets={targets.map(({ name }) => name)}
        cellAt={(row, column) =>
          drawn[grid[sources[row]?.place ?? -1]?.[targets[column]?.place ?? -1] ?? -1]
        }
        legend={Object.values(VERDICTS)}
        onOpen={(row, column) => props.onOpen(`${sources[row]?.ref} ${targets[column]?.ref}`)}
      />
    </>
  );
}

function unknownIn({ cells, grid }: AccessMatrix): number {
  return countBy(grid.flat(), (place) => cells[place ?? -1]?.verdict ?? 'none').unknown ?? 0;
}
