import { Stack } from '@mantine/core';
import { countBy } from 'es-toolkit/array';
import { type ReactNode, useMemo } from 'react';
import { ACCESS_MAX_AGE_MS, type AccessMatrix, useAccessMatrix } from '../api/access';
import { DetailDrawer } from '../components/detail-drawer';
import { Loaded } from '../components/loaded';
import { Notice } from '../components/notice';
import { Panel } from '../components/panel';
import { useParam } from '../components/use-address';
import { Verdict } from '../components/verdict';
import { countOf } from '../format';
import { Answer } from './answer';
import { Folded } from './folded';
import { Matrix } from './matrix';
import { VERDICTS } from './verdicts';

export function MatrixPanel({ controller }: { controller: string }): ReactNode {
  const query = useAccessMatrix(controller);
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
  const names = ends.map(({ name }) => name);
  const drawn = cells.map(({ verdict, detail }) => ({ mark: VERDICTS[verdict], detail }));
  return (
    <Matrix
      label="Access matrix"
      sources={names}
      targets={names}
      cellAt={(row, column) => drawn[grid[row]?.[column] ?? -1]}
      legend={Object.values(VERDICTS)}
      onOpen={(row, column) => props.onOpen(`${ends[row]?.ref} ${ends[column]?.ref}`)}
    />
  );
}

function unknownIn({ cells, grid }: AccessMatrix): number {
  return countBy(grid.flat(), (place) => cells[place ?? -1]?.verdict ?? 'none').unknown ?? 0;
}
